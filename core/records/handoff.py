"""When a bot should hand over to a person, and what that person gets."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from core.records.base import Lines, Record, Text

Trigger = Literal["out_of_scope", "ambiguity", "dissatisfaction", "high_stakes", "requested", "agent"]
Priority = Literal["standard", "urgent"]

TRIGGER_LABELS: dict[Trigger, str] = {
    "out_of_scope": "out of scope",
    "ambiguity": "still unclear",
    "dissatisfaction": "dissatisfied customer",
    "high_stakes": "high stakes",
    "requested": "asked for a person",
    "agent": "the agent's decision",
}


class HandoffSettings(Record):
    """Each trigger is off until configured."""

    scope: Text = ""
    scope_examples: Lines = ()
    high_stakes: Lines = ()
    dissatisfaction: bool = False
    max_clarifications: int | None = Field(None, ge=0, le=5)


class Handoff(Record):
    trigger: Trigger | None
    """None when an outside bot reports a handoff without saying why."""
    turn: int
    """Counts customer messages from 1."""
    reason: Text = ""
    summary: Text = ""
    priority: Priority = "standard"
    at: datetime
