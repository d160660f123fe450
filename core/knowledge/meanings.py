"""How close each passage's meaning is to a question, and how that joins the keyword score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.knowledge.keywords import Fit, Scores
from core.llm.embeddings import Embedder, Vectors

# Unrelated texts come out near 0 with one model and near 0.7 with another. These show where it is.
_UNRELATED = (
    "Who painted the ceiling of that chapel?",
    "The volcano last erupted in the Bronze Age.",
    "How do octopuses sleep?",
    "Explain the offside rule to me.",
    "A sonnet has fourteen lines.",
)
# On a scale from 0, unrelated, to 1, the same.
_CLOSE = 0.3
_PLAUSIBLE = 0.18
_MEANING_WEIGHT = 0.75
_LONGEST_QUESTION = 2000


@dataclass(frozen=True)
class Meanings:
    titles: Vectors
    texts: Vectors
    unrelated: float

    @classmethod
    async def of(cls, titles: Sequence[str], texts: Sequence[str], embedder: Embedder) -> Self:
        vectors = await embedder.embed([*titles, *texts, *_UNRELATED])
        of_titles, of_texts, probes = np.split(vectors, [len(titles), len(titles) + len(texts)])
        return cls(of_titles, of_texts, float(np.median(of_texts @ probes.T)))

    async def join(self, words: Fit, question: str, embedder: Embedder) -> Fit:
        [asked] = await embedder.embed([question[:_LONGEST_QUESTION]], keep=False)
        by_title, by_text = self._closeness(self.titles, asked), self._closeness(self.texts, asked)
        closest = np.maximum(by_title, by_text)
        scores = _MEANING_WEIGHT * _scaled(by_title + by_text) + (1 - _MEANING_WEIGHT) * _scaled(words.scores)
        # A product code means little to a model, so having every word is enough.
        matches = (closest >= _CLOSE) | (words.matches & (closest >= _PLAUSIBLE)) | words.complete
        return replace(words, scores=scores, matches=matches)

    def _closeness(self, rows: Vectors, asked: Vectors) -> Scores:
        return np.asarray((rows @ asked - self.unrelated) / max(1 - self.unrelated, 1e-6), np.float32)


def _scaled(scores: Scores) -> Scores:
    return scores / max(float(scores.max()), 1e-6)
