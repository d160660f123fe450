"""Judging a saved chat again, without playing it."""

import asyncio
from dataclasses import dataclass, field

from core.agents.play import judge_played
from core.conversation import Chat
from core.knowledge import Index, build_index
from core.llm import Models
from core.llm.embeddings import Embedders
from core.records.agent import AgentSpec
from core.records.outcome import Outcome
from core.records.test import Test


@dataclass
class SecondOpinion:
    """For chats that this version of an agent played."""

    spec: AgentSpec
    embedders: Embedders
    _index: Index | None = None
    _indexing: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def on(self, first: Outcome, test: Test, models: Models) -> Outcome:
        cause = ""
        if first.ending == "cut_short":
            cause = first.reason if first.verdict == "error" else "The chat did not reach its end."
        chat = Chat(first.transcript, first.ending, cause)
        second = await judge_played(self.spec, await self._index_for(test), test, chat, models)
        return second.but(cast=first.cast.but(judge=second.cast.judge, judge_prompt=second.cast.judge_prompt))

    async def _index_for(self, test: Test) -> Index:
        # A chat with an agent built here already holds the passages that it was given.
        if not (test.check_facts and self.spec.settings.runs_elsewhere):
            return Index()
        async with self._indexing:
            self._index = self._index or await build_index(self.spec, self.embedders)
            return self._index
