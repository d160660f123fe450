"""The handoff that a real chat, or an outside bot, says it had."""

import re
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

YES = ("true", "yes", "oui", "1")
_NO = ("false", "no", "non", "0", "none", "null", "off", "no_handoff", "")
# In an object, these say whether there was a handoff. A field such as "urgent" does not.
_DECIDING = re.compile(
    r"(is|should|needs?)?_?(hand(ed)?_?(off|over)|human|escalated?|transfer(red)?|requested|needed|required|active)"
    r"|(hand_?(off|over)|human|escalation|transfer)_?(requested|needed|required)|trigger(ed)?|status"
)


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


def as_word(report: object) -> str:
    """As in "out_of_scope" for "Out of scope"."""
    return re.sub("[ -]", "_", fold(str(report)))


def says_handoff(report: object) -> bool:
    """Raises ValueError for an object that says both yes and no."""
    if not isinstance(report, Mapping):
        return bool(report) and as_word(report) not in _NO
    stated = {key: value for key, value in report.items() if value is not None}
    deciding = [value for key, value in stated.items() if _DECIDING.fullmatch(as_word(key))]
    # A plain true or false outweighs a word, such as a status.
    flags = [value for value in deciding if isinstance(value, bool)]
    answers = {says_handoff(value) for value in flags or deciding or stated.values() if value not in ("", [], {})}
    if len(answers) > 1:
        raise ValueError("It does not say clearly whether there was a handoff.")
    return any(answers)


def reported_handoff(report: object, chat: Transcript, language: str, at: datetime) -> Handoff | None:
    """`report` is yes or no, a trigger, or an object. Rules supply whatever it leaves out."""
    try:
        if not says_handoff(report):
            return None
    except ValueError as error:
        raise Invalid(fields={"handoff": f"{error} Give true, false or a trigger."}) from None
    if not isinstance(report, Mapping):
        if (word := as_word(report)) not in (*YES, *get_args(Trigger)):
            raise Invalid(fields={"handoff": f"This must be yes, no, or one of: {', '.join(get_args(Trigger))}."})
        report = {} if word in YES else {"trigger": word}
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
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise Invalid(f"{moment.isoformat()} is not a real date. Correct it, or leave it out.") from None
