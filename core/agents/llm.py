"""An agent that a model plays, from instructions, guardrails, tools and the articles found."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.agents.briefing import briefing
from core.agents.tool_loop import ToolLoop, spoken
from core.knowledge import Index
from core.llm import Answer, Model, prompt_beside
from core.records.agent import AgentSettings
from core.records.article import Passage
from core.records.base import Json
from core.records.chat import Message, Transcript
from core.sandbox import Sandbox

LANGUAGE_PROMPT = prompt_beside(__file__, "language")
PASSAGES_A_REPLY = 4


@dataclass(frozen=True)
class LlmAgent:
    settings: AgentSettings
    index: Index
    model: Model
    sandbox: Sandbox

    async def reply(self, transcript: Transcript) -> Message:
        passages = await self._find(transcript)
        told = briefing(self.settings, self.sandbox.situation.customer_note, passages)
        loop = ToolLoop(self.settings, self.sandbox, "The agent's model")
        reply = await loop.reply(f"{LANGUAGE_PROMPT}\n\n{told}".strip(), transcript, self._ask)
        return spoken(reply.but(passages=passages), "The agent's model sent an empty reply.")

    async def _ask(self, messages: Sequence[Json], tools: list[Json] | None) -> Answer:
        return await self.model.chat(messages, temperature=self.settings.temperature, tools=tools)

    async def _find(self, transcript: Transcript) -> tuple[Passage, ...]:
        asked = [message.text for message in transcript if message.role == "customer"]
        # A follow-up such as "and how long does it take?" needs the earlier messages to find anything.
        found = await self.index.search(asked[-1], PASSAGES_A_REPLY - 1)
        found += await self.index.search(" ".join(asked[-3:]), PASSAGES_A_REPLY)
        return tuple(dict.fromkeys(found))[:PASSAGES_A_REPLY]
