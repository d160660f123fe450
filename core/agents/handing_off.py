"""An agent with the handoff triggers around it."""

from dataclasses import dataclass

from core.conversation import Agent
from core.handoff import Triggers, sentence, summarised
from core.llm import Model
from core.records.chat import Message, Transcript, handoff_in
from core.records.errors import Undecided
from core.records.unfinished import UnfinishedReply


@dataclass(frozen=True)
class HandingOff:
    agent: Agent
    language: str
    model: Model | None
    triggers: Triggers | None
    """None when none is configured: the agent may still hand off through a tool or a procedure."""

    async def reply(self, transcript: Transcript) -> Message:
        if handoff_in(transcript):
            return Message(role="agent", text=sentence("handed_over", self.language))
        if self.triggers is None:
            return await self._completed(await self.agent.reply(transcript), transcript)
        if finding := await self.triggers.on_message(transcript):
            handoff = await self.triggers.package(finding, transcript)
            return Message(role="agent", text=self.triggers.message, handoff=handoff)
        return await self._checked(await self.agent.reply(transcript), transcript, self.triggers)

    async def _checked(self, draft: Message, transcript: Transcript, triggers: Triggers) -> Message:
        # The tools were called whether or not the reply goes out, so checks must still see them.
        unsent = draft.but(text="", handoff=None, tools=tuple(call.but(shown=None) for call in draft.tools))
        try:
            finding = await triggers.on_draft(transcript, draft.text)
        except Undecided as error:
            raise (UnfinishedReply(str(error), unsent) if draft.tools else error) from None
        if finding is None:
            return await self._completed(draft, transcript)
        handoff = await triggers.package(finding, transcript, withheld=draft.text)
        return unsent.but(text=triggers.message, handoff=handoff)

    async def _completed(self, reply: Message, transcript: Transcript) -> Message:
        if reply.handoff is None:
            return reply
        told = self.triggers.message if self.triggers else sentence("handing_over", self.language)
        handoff = await summarised(reply.handoff, transcript, self.language, self.model)
        return reply.but(text=reply.text or told, handoff=handoff)
