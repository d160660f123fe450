"""How well each passage's words fit a question: BM25, with titles as a field of their own."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import bm25s
import numpy as np
from numpy.typing import NDArray

from core.knowledge.words import Analyser, is_common, words_in

# bm25s switches its own debugging messages on.
logging.getLogger("bm25s").setLevel(logging.WARNING)

Scores = NDArray[np.float32]
Flags = NDArray[np.bool_]

# Titles are often questions, so "who" and "when" help to choose between passages on one subject.
_COMMON_WORD_WEIGHT = 0.5


class Terms(NamedTuple):
    title: tuple[str, ...]
    title_numbers: list[int]
    text_numbers: list[int]


@dataclass(frozen=True)
class Fit:
    """Each array has one item a passage."""

    scores: Scores
    matches: Flags
    """Whether the passage may be given as an answer."""
    complete: Flags
    """Whether it has every word that the question is about."""
    has_subject: bool
    """False for a question such as "Hello, can you?"."""


class Keywords:
    def __init__(self, passages: Sequence[Terms], analyser: Analyser) -> None:
        self._analyser = analyser
        # A title is indexed once, or a long article would make its words look common.
        titles = {terms.title: terms.title_numbers for terms in passages}
        self._title_at = {title: at for at, title in enumerate(titles)}
        self._title_of = np.array([self._title_at[terms.title] for terms in passages])
        self._title_sizes = np.array([len(_subject(title)) for title in titles])[self._title_of]
        vocabulary = dict(analyser.numbers)
        self._titles = _Field(list(titles.values()), vocabulary)
        self._texts = _Field([terms.text_numbers for terms in passages], vocabulary)

    def fit(self, question: str) -> Fit:
        terms = self._analyser.terms(question)
        subject = _subject(terms)
        title_scores, in_title = (each[self._title_of] for each in self._titles.score(terms))
        scores, in_text = self._texts.score(terms)
        # One word in common may be chance. It counts if it is half of the question, a third of a title,
        # or in a title while half of the question's words are known from other articles.
        familiar = 2 * sum(map(self._texts.has, subject)) >= len(subject)
        by_title = (in_title > 0) & (familiar | (3 * in_title >= self._title_sizes))
        related = by_title | (in_text >= min(2, words_in(subject) / 2))
        is_title = self._title_of == (self._title_at.get(tuple(terms), -1) if terms else -1)
        return Fit(
            scores=scores + title_scores,
            matches=is_title | ((in_text > 0) & related.any()),
            complete=is_title | (in_text >= max(len(subject), 1)),
            has_subject=bool(subject),
        )


class _Field:
    def __init__(self, documents: list[list[int]], vocabulary: dict[str, int]) -> None:
        self._size = len(documents)
        self._ranking = bm25s.BM25()
        self._ranking.index((documents, vocabulary), show_progress=False)

    def has(self, term: str) -> bool:
        return term in self._ranking.vocab_dict and bool(self._ranking.get_scores([term]).any())

    def score(self, terms: Sequence[str]) -> tuple[Scores, Scores]:
        """Each document's score, and how many of the question's subject words it has."""
        scores, shared = np.zeros((2, self._size), np.float32)
        for term in dict.fromkeys(terms):
            if term in self._ranking.vocab_dict:
                found = self._ranking.get_scores([term])
                if is_common(term):
                    scores += _COMMON_WORD_WEIGHT * found
                else:
                    scores += found
                    shared += found > 0
        return scores, shared


def _subject(terms: Sequence[str]) -> set[str]:
    return {term for term in terms if not is_common(term)}
