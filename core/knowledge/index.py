"""Search over an agent's articles, by keywords alone or with their meanings."""

import asyncio
import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.llm.embeddings import Embedder, Embedders
from core.records.agent import AgentSpec
from core.records.article import Article, Passage

if TYPE_CHECKING:
    from core.knowledge.library import Library

_LIBRARIES_KEPT = 6
# Oldest first. Keyed by all that a library is made from, so sharing one cannot change a result.
_recent: dict[tuple[str, tuple[Article, ...]], "Library"] = {}
_building = threading.Lock()


@dataclass(frozen=True)
class Index:
    library: "Library | None" = None
    embedder: Embedder | None = None

    async def search(self, question: str, most: int) -> list[Passage]:
        """The best passages first. Empty when nothing matches."""
        if self.library is None:
            return []
        fit = self.library.keywords.fit(question)
        if self.embedder and fit.has_subject:
            fit = await self.library.meanings[self.embedder.name].join(fit, question, self.embedder)
        [matching] = fit.matches.nonzero()
        best = matching[(-fit.scores[matching]).argsort(kind="stable")[:most]]
        return [self.library.entries[at].passage for at in best]


async def build_index(spec: AgentSpec, embedders: Embedders) -> Index:
    """Quick for articles that were indexed lately. Raises if an embedding model is needed and fails."""
    settings = spec.settings
    if not spec.articles:
        return Index()
    library = await asyncio.to_thread(_library, settings.language, spec.articles)
    if settings.search == "keywords":
        return Index(library)
    named = settings.embedding_model
    embedder = embedders.endpoint(named) if named else embedders.local(settings.language)
    await library.learn_meanings(embedder)
    return Index(library, embedder)


def _library(language: str, articles: tuple[Article, ...]) -> "Library":
    # Brings in numpy and bm25s, which an agent without articles should not wait for.
    from core.knowledge.library import Library

    key = (language, articles)
    with _building:
        library = _recent.pop(key, None) or Library(language, articles, _recent.values())
        _recent[key] = library
        if len(_recent) > _LIBRARIES_KEPT:
            del _recent[next(iter(_recent))]
        return library
