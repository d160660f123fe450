"""How well each passage's words fit a question: BM25, with titles as a field of their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import bm25s
import numpy as np
from numpy.typing import NDArray

from core.knowledge.words import Analyser, is_common

Scores = NDArray[np.float32]
Flags = NDArray[np.bool_]

# Titles are often questions, so "who" and "when" help to choose between passages on one subject.
_COMMON_WORD_WEIGHT = 0.5


class Terms(NamedTuple):
    title: tuple[str, ...]
    text: tuple[str, ...]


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
        titles = {title: at for at, title in enumerate(dict.fromkeys(terms.title for terms in passages))}
        self._title_at = titles
        self._title_of = np.array([titles[terms.title] for terms in passages])
        self._title_sizes = np.array([len(_subject(title)) for title in titles])[self._title_of]
        self._titles = _Field(list(titles))
        self._texts = _Field([terms.text for terms in passages])

    def fit(self, question: str) -> Fit:
        terms = self._analyser.terms(question)
        subject = _subject(terms)
        title_scores, in_title = (each[self._title_of] for each in self._titles.score(terms))
        scores, in_text = self._texts.score(terms)
        # One word in common is chance, unless it is half of the question or a third of a title.
        related = (in_text >= min(2, len(subject) / 2)) | (
            (in_title > 0) & (in_title * 3 >= self._title_sizes)
        )
        is_title = self._title_of == (self._title_at.get(tuple(terms), -1) if terms else -1)
        return Fit(
            scores=scores + title_scores,
            matches=is_title | ((in_text > 0) & related.any()),
            complete=is_title | (in_text >= max(len(subject), 1)),
            has_subject=bool(subject),
        )


class _Field:
    def __init__(self, documents: Sequence[Sequence[str]]) -> None:
        self._size = len(documents)
        self._ranking = bm25s.BM25()
        # bm25s cannot index a field in which nothing has a word.
        self._ranking.index([document or [""] for document in documents], show_progress=False)

    def score(self, terms: Sequence[str]) -> tuple[Scores, Scores]:
        """Each document's score, and how many of the question's subject words it has."""
        scores, shared = np.zeros((2, self._size), np.float32)
        for term in dict.fromkeys(terms):
            if known := self._ranking.get_tokens_ids([term]):
                found = self._ranking.get_scores_from_ids(known)
                if is_common(term):
                    scores += _COMMON_WORD_WEIGHT * found
                else:
                    scores += found
                    shared += found > 0
        return scores, shared


def _subject(terms: Sequence[str]) -> set[str]:
    return {term for term in terms if not is_common(term)}
