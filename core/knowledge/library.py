"""An agent's articles as passages, ready to be searched."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.knowledge.keywords import Keywords, Terms
from core.knowledge.meanings import Meanings
from core.knowledge.passages import cut
from core.knowledge.words import Analyser, analyser_for
from core.llm.embeddings import Embedder
from core.records.article import Article, Passage


@dataclass(frozen=True)
class Entry:
    passage: Passage
    label: str
    """The article's title, and the heading of the passage's section if it has one."""
    terms: Terms


class Library:
    """Slow to make, so it borrows from `earlier` ones every article that has not changed."""

    def __init__(self, language: str, articles: Sequence[Article], earlier: Iterable["Library"]) -> None:
        self._analyser = analyser_for(language)
        known: dict[Article, list[Entry]] = {}
        for library in earlier:
            if library._analyser is self._analyser:
                known |= library._read
        # Equal scores are ranked in this order, which does not depend on how the articles were listed.
        ordered = sorted(articles, key=lambda article: (article.title, article.id))
        self._read: dict[Article, list[Entry]] = {
            article: known.get(article) or _entries(article, self._analyser) for article in ordered
        }
        self.entries = [entry for entries in self._read.values() for entry in entries]
        self.keywords = Keywords([entry.terms for entry in self.entries], self._analyser)
        self.meanings: dict[str, Meanings] = {}
        """By the embedder's name."""

    async def learn_meanings(self, embedder: Embedder) -> None:
        if embedder.name not in self.meanings:
            labels = [entry.label for entry in self.entries]
            texts = [f"{entry.passage.title}\n{entry.passage.text}" for entry in self.entries]
            self.meanings[embedder.name] = await Meanings.of(labels, texts, embedder)


def _entries(article: Article, analyser: Analyser) -> list[Entry]:
    entries = []
    for heading, text in cut(article.body):
        label = article.title if heading in ("", article.title) else f"{article.title}\n{heading}"
        terms = Terms(
            tuple(analyser.terms(label)), analyser.numbered(label), analyser.numbered(f"{article.title} {text}")
        )
        entries.append(Entry(Passage(article=article.key, title=article.title, text=text), label, terms))
    return entries
