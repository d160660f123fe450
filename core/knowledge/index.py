"""Keyword search over an agent's articles."""

from core.llm.embeddings import Embedders
from core.records.agent import AgentSpec
from core.records.article import Passage
from core.records.text import fold


class Index:
    def __init__(self, spec: AgentSpec) -> None:
        self._passages = [Passage(article=a.key, title=a.title, text=a.body) for a in spec.articles]
        if not self._passages:
            return
        import bm25s
        import Stemmer

        self._stemmer = Stemmer.Stemmer(spec.settings.language)
        self._ranking = bm25s.BM25()
        self._ranking.index(
            [self._words(f"{p.title} {p.title} {p.text}") for p in self._passages], show_progress=False
        )

    async def search(self, question: str, most: int) -> list[Passage]:
        """The best passages first. Empty when nothing matches."""
        if not self._passages or not (words := self._words(question)):
            return []
        scores = self._ranking.get_scores(words)
        return [self._passages[at] for at in scores.argsort()[::-1][:most] if scores[at] > 0]

    def _words(self, text: str) -> list[str]:
        import bm25s

        words = bm25s.tokenize(fold(text), stemmer=self._stemmer, return_ids=False, show_progress=False)
        return list(words[0])


async def build_index(spec: AgentSpec, embedders: Embedders) -> Index:
    return Index(spec)
