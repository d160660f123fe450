"""The handoff that a real chat says it had."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import get_args

from pydantic import ConfigDict, Field

from core.handoff.package import summarised_by_rules
from core.records.base import Record, Text
from core.records.chat import Transcript, customer_turn
from core.records.errors import Invalid
from core.records.handoff import Handoff, Priority, Trigger
from core.records.text import fold
from core.records.tools import HANDOFF_TOOLS

_YES = ("true", "yes", "oui", "1")
_NO = ("false", "no", "non", "0", "none", "null", "")


class _Report(Record):
    """A `Handoff` as JSON fits, and so does any part of one."""

    model_config = ConfigDict(extra="ignore")

    trigger: Trigger | None = None
    turn: int | None = Field(default=None, ge=1)
    reason: Text = Field(default="", max_length=2000)
    summary: Text = Field(default="", max_length=2000)
    priority: Priority | None = None
    summary_by: Text = Field(default="", max_length=200)
    withheld: Text = ""
    at: datetime | None = None


def reported_handoff(report: object, chat: Transcript, language: str, at: datetime) -> Handoff | None:
    """`report` is yes or no, a trigger, or an object. Rules supply whatever it leaves out."""
    if not isinstance(report, Mapping):
        word = fold(str(report)).replace(" ", "_")
        if word in _NO:
            return None
        if word not in (*_YES, *get_args(Trigger)):
            raise Invalid(fields={"handoff": f"This must be yes, no, or one of: {', '.join(get_args(Trigger))}."})
        report = {} if word in _YES else {"trigger": word}
    given = {field: value for field, value in _Report.parse(report) if value}
    if given.get("turn", 1) > customer_turn(chat):
        raise Invalid(fields={"handoff": "Its turn is past the customer's last message."})
    bare = Handoff(trigger=None, turn=customer_turn(chat), at=at)
    if "at" in given:
        given["at"] = in_utc(given["at"])
    return summarised_by_rules(bare, chat, language).but(**({"summary_by": ""} if "summary" in given else {}) | given)


def handoff_through_tool(chat: Transcript) -> Mapping[str, object] | None:
    """As a report, if the chat shows a call to one of the handoff tools."""
    for index, message in enumerate(chat):
        for call in message.tools:
            if call.name in HANDOFF_TOOLS:
                turn = customer_turn(chat[:index])
                return {"trigger": "agent", "turn": turn or None, "reason": f"The agent used {call.name}."}
    return None


def in_utc(moment: datetime) -> datetime:
    """A time with no zone is taken to be in UTC."""
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
