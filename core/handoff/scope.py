"""Scope by likeness to example requests. The limits come from the examples alone."""

import re
from dataclasses import dataclass
from typing import Self

from core.handoff.reading import has_subject
from core.handoff.wording import LONGEST_READ, words
from core.llm.embeddings import Embedder, Vectors
from core.records.handoff import HandoffSettings

NEIGHBOURS = 3
STRAY_SHARE = 0.03
"""The share of the examples that, left out in turn, would be taken for out of scope."""
LEAST_OF_USUAL = 0.55
"""A request in scope is at least this share as close to the examples as they usually are to each other."""
ENOUGH_TO_RULE_OUT = 20
"""Fewer examples cover too little of a scope to overrule a model."""

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_MOST_SENTENCES = 8
# Varied examples are far from each other, and being no farther than that proves little.
_CLOSE = 0.5


@dataclass(frozen=True)
class Likeness:
    in_scope: bool
    clear: bool
    """Whether it is far enough from the limit that no model need be asked."""


def anchors(settings: HandoffSettings) -> tuple[str, ...]:
    """What messages are compared with. Empty if there is too little to draw a limit from."""
    examples = tuple(dict.fromkeys(settings.scope_examples))
    if examples and len(examples) < ENOUGH_TO_RULE_OUT and settings.scope:
        examples += (settings.scope,)
    return examples if len(examples) > 1 else ()


@dataclass(frozen=True, eq=False)
class Scope:
    embedder: Embedder
    examples: Vectors
    vocabulary: frozenset[str]
    limit: float
    clearly_in: float

    @classmethod
    async def learn(cls, examples: tuple[str, ...], embedder: Embedder) -> Self:
        import numpy as np

        # The examples may all be in the cache, which would hide a model that cannot be loaded until mid-chat.
        await embedder.embed(examples[:1], keep=False)
        vectors = await embedder.embed(examples)
        among_themselves = vectors @ vectors.T
        np.fill_diagonal(among_themselves, -1)
        own = _nearest(among_themselves, len(examples))
        stray, clearly_in, usual = np.quantile(own, [STRAY_SHARE, 0.25, 0.5], method="weibull").tolist()
        # A handful of examples cannot show how far a rare request strays, only what is usual.
        shows_strays = len(examples) * STRAY_SHARE >= 1
        limit = max(LEAST_OF_USUAL * usual, stray if shows_strays else 0)
        vocabulary = frozenset(word for example in examples for word in words(example))
        return cls(embedder, vectors, vocabulary, limit, clearly_in)

    async def place(self, text: str) -> Likeness:
        # One sentence in scope is enough: the others may only tell the story behind it.
        sentences = _SENTENCE_END.split(text[:LONGEST_READ])[:_MOST_SENTENCES]
        parts = list(dict.fromkeys([text[:LONGEST_READ], *filter(has_subject, sentences)]))
        vectors = await self.embedder.embed(parts, keep=False)
        score = float(_nearest(vectors @ self.examples.T, len(self.examples)).max())
        if score >= self.limit:
            return Likeness(in_scope=True, clear=score >= max(self.clearly_in, _CLOSE))
        enough = len(self.examples) >= ENOUGH_TO_RULE_OUT
        return Likeness(in_scope=False, clear=enough and score < self.limit / 2 and self._same_language(text))

    def _same_language(self, text: str) -> bool:
        """A message in another language is unlike the examples, whatever it asks."""
        known = [word in self.vocabulary for word in words(text) if word.isalpha()]
        return 2 * sum(known) >= len(known)


def _nearest(similarities: Vectors, examples: int) -> Vectors:
    """For each row, the mean similarity of its nearest examples."""
    import numpy as np

    neighbours = NEIGHBOURS if examples >= ENOUGH_TO_RULE_OUT else 1
    means: Vectors = np.partition(similarities, -neighbours)[:, -neighbours:].mean(axis=1)
    return means
