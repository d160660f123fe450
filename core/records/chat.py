"""A transcript."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field, JsonValue

from core.records.article import Passage
from core.records.base import Json, Record, Text
from core.records.handoff import Handoff

Reported = Literal["tools", "handoff"]


class Card(Record):
    """Something that the customer sees in the chat besides text."""

    kind: Literal["form", "booking", "handoff", "notice"]
    title: Text
    fields: tuple[str, ...] = ()


class ToolCall(Record):
    name: Text
    arguments: Json = Field(default_factory=dict)
    result: JsonValue = None
    simulated: bool = True
    note: Text = ""
    """What happened instead of the real thing, for the reader."""
    shown: Card | None = None


class Message(Record):
    role: Literal["customer", "agent"]
    text: Text
    tools: tuple[ToolCall, ...] = ()
    passages: tuple[Passage, ...] = ()
    handoff: Handoff | None = None
    step: Text = ""
    """The procedure step that the agent is at after this reply."""
    seconds: float = 0
    silent_on: tuple[Reported, ...] = ()
    """What an outside bot was to report, and had no field for in any answer up to this reply."""

    def same_as(self, other: "Message") -> bool:
        """Whether the same was said and done, whenever that was and whatever was read for it."""
        return self._substance() == other._substance()

    def _substance(self) -> object:
        return self.role, self.text, self.tools, self.handoff and (self.handoff.trigger,)


Transcript = Sequence[Message]


def handoff_in(transcript: Transcript) -> Handoff | None:
    return next((message.handoff for message in transcript if message.handoff), None)


def stayed_silent_on(part: Reported, transcript: Transcript) -> bool:
    """A misspelt path finds nothing, just as if nothing had happened, so such a chat shows neither."""
    return next((part in message.silent_on for message in reversed(transcript) if message.role == "agent"), False)


def customer_turn(transcript: Transcript) -> int:
    """How many messages the customer has written."""
    return sum(message.role == "customer" for message in transcript)


def parting_point(old: Transcript, new: Transcript) -> int | None:
    """The index of the first message that differs, or None if the chats are the same."""
    for index, (before, after) in enumerate(zip(old, new, strict=False)):
        if not before.same_as(after):
            return index
    return None if len(old) == len(new) else min(len(old), len(new))
