"""Chats outside tests, how their handoffs were resolved, and whether they came at the right time."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from core.records.base import Record, Text
from core.records.chat import Message
from core.records.handoff import Handoff, Trigger

LONGEST_NOTE = 2000

ChatSource = Literal["playground", "upload", "api"]
Timing = Literal["right", "missed", "needless", "early", "late", "other_trigger"]

SOURCE_LABELS: dict[ChatSource, str] = {"playground": "Playground", "upload": "Uploaded", "api": "Your bot"}
TIMING_LABELS: dict[Timing, str] = {
    "right": "Right",
    "missed": "Missed",
    "needless": "Needless",
    "early": "Early",
    "late": "Late",
    "other_trigger": "Other trigger",
}


class Opinion(Record):
    """Whether a chat needed a person, in the view of a judge or of someone on the team."""

    needed_at: int | None
    """The customer message after which one was needed; None if none was."""
    by: str
    reason: Text = ""


class ListedChat(Record):
    id: str
    agent_id: str
    source: ChatSource
    label: Text = ""
    """The id that the bot or the file gave it."""
    customer_id: Text = Field(default="", max_length=200)
    started_at: datetime
    opening: Text = ""
    turns: int
    handoff: Handoff | None = None
    replayed: bool = False
    """The chat did not say whether it was handed off, so `handoff` is what the triggers make of it."""
    unchecked: str = ""
    """Why the triggers could not decide, if they could not."""
    resolved_by: str = ""
    resolved_at: datetime | None = None
    judge_opinion: Opinion | None = None
    team_opinion: Opinion | None = None


class SavedChat(ListedChat):
    transcript: tuple[Message, ...]


class Note(Record):
    """How a handoff was resolved."""

    chat_id: str
    agent_id: str
    customer_id: str
    text: Text = Field(min_length=1, max_length=LONGEST_NOTE)
    author: str
    written_at: datetime


class DayCount(Record):
    day: datetime
    trigger: Trigger | Literal["unknown", "none", "unchecked"]
    chats: int


class HandoffRate(Record):
    """Chats that need no model are mostly handoffs, so a share of the checked ones alone would be far too high."""

    counts: tuple[DayCount, ...]

    @property
    def chats(self) -> int:
        return sum(count.chats for count in self.counts)

    @property
    def handed_off(self) -> int:
        return sum(count.chats for count in self.counts if count.trigger not in ("none", "unchecked"))

    @property
    def on_checked_days(self) -> tuple[DayCount, ...]:
        in_doubt = {count.day for count in self.counts if count.trigger == "unchecked"}
        return tuple(count for count in self.counts if count.day not in in_doubt)

    @property
    def share(self) -> float | None:
        """None until every chat is checked."""
        return self.handed_off / self.chats if self.counts and self.on_checked_days == self.counts else None
