"""One reply of a model that has tools: it calls them, reads their results, and then answers."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from core.agents.history import calling, history, returning
from core.agents.procedures import Progress, procedure_tools
from core.llm import Answer, ToolRequest
from core.records.agent import AgentSettings
from core.records.base import Json, now
from core.records.chat import Message, ToolCall, Transcript, customer_turn
from core.records.errors import Undecided
from core.records.handoff import Handoff
from core.records.tools import HANDOFF_TOOLS
from core.records.unfinished import UnfinishedReply
from core.sandbox import Sandbox, details_given, failed

MOST_CALLS = 15
"""For one reply, beyond those that the longest procedure takes."""

Ask = Callable[[Sequence[Json], list[Json] | None], Awaitable[Answer]]
"""Takes the messages and the tools' definitions."""


@dataclass(frozen=True)
class ToolLoop:
    settings: AgentSettings
    sandbox: Sandbox
    who: str
    """Names the model in errors."""

    async def reply(self, briefing: str, transcript: Transcript, ask: Ask) -> Message:
        progress = Progress(self.settings.procedures, [call for m in transcript for call in m.tools])
        draft = _Draft(self.settings, transcript, progress)
        messages = [{"role": "system", "content": briefing}] if briefing else []
        try:
            await self._work([*messages, *history(transcript)], draft, ask)
        except Undecided as error:
            if draft.calls:
                raise UnfinishedReply(str(error), draft.message()) from None
            raise
        return draft.message()

    async def _work(self, messages: list[Json], draft: "_Draft", ask: Ask) -> None:
        tools = [*self.sandbox.tools.values(), *procedure_tools(self.settings.procedures)]
        definitions = [tool.definition for tool in tools] or None
        most = MOST_CALLS + max((len(each.steps) for each in self.settings.procedures), default=0)
        while True:
            answer = await ask(messages, definitions)
            draft.said.append(answer.text.strip())
            if not answer.tool_requests:
                return
            messages = [*messages, calling(answer.text, answer.tool_requests)]
            for request in answer.tool_requests:
                if len(draft.calls) >= most:
                    raise Undecided(f"{self.who} called tools {most} times and still had not answered.")
                messages.append(returning(request, await self._call(request, draft)))

    async def _call(self, request: ToolRequest, draft: "_Draft") -> ToolCall:
        name, written = request.name, request.arguments
        try:
            call = draft.progress.answer(name, written) or await self.sandbox.call(name, written)
        except Undecided as error:
            draft.calls.append(ToolCall(name=name, result={"error": str(error)}, simulated=False))
            raise
        draft.calls.append(draft.progress.note(call))
        return draft.calls[-1]


class _Draft:
    """A reply while it is being made."""

    def __init__(self, settings: AgentSettings, transcript: Transcript, progress: Progress) -> None:
        self._settings = settings
        self._transcript = transcript
        self.progress = progress
        self.said: list[str] = []
        self.calls: list[ToolCall] = []

    def message(self) -> Message:
        position = self.progress.position
        return Message(
            role="agent",
            # The customer also sees what is said before a call, such as "Let me check".
            text="\n\n".join(dict.fromkeys(filter(None, self.said))),
            tools=(*details_given(self._settings, self._transcript), *self.calls),
            handoff=self._handoff(),
            step=position.label if position else "",
        )

    def _handoff(self) -> Handoff | None:
        reasons = [
            str(call.arguments.get("reason") or f"The agent used {call.name}.")
            for call in self.calls
            if call.name in HANDOFF_TOOLS and not failed(call)
        ]
        if (position := self.progress.position) and position.step.hand_off:
            reasons.append(position.step.hand_off)
        if not reasons:
            return None
        return Handoff(trigger="agent", turn=customer_turn(self._transcript), reason=reasons[0], at=now())


def spoken(reply: Message, otherwise: str) -> Message:
    """The reply, if the customer would see anything of it."""
    if reply.text or reply.handoff or any(call.shown for call in reply.tools):
        return reply
    raise UnfinishedReply(otherwise, reply) if reply.tools else Undecided(otherwise)
