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
BY_RULES = "rules"


class HandoffSettings(Record):
    """Each trigger is off until configured."""

    scope: Text = Field(default="", max_length=10_000)
    scope_examples: Lines = Field(default=(), max_length=5000)
    high_stakes: Lines = Field(default=(), max_length=100)
    dissatisfaction: bool = False
    max_clarifications: int | None = Field(default=None, ge=0, le=5)
    request_phrases: Lines = Field(default=(), max_length=500)
    """Added to the built-in ways of asking for a person."""
    dissatisfaction_phrases: Lines = Field(default=(), max_length=500)
    ignored_phrases: Lines = Field(default=(), max_length=500)
    """Words that the phrase lists pass over, which is how a built-in phrase is switched off."""
    message: Text = Field(default="", max_length=1000)
    """What the customer is told; empty for the built-in sentence in the agent's language."""

    @property
    def has_scope(self) -> bool:
        return bool(self.scope or self.scope_examples)


class Handoff(Record):
    trigger: Trigger | None
    """None when an outside bot reports a handoff without saying why."""
    turn: int
    """Counts customer messages from 1."""
    reason: Text = ""
    summary: Text = ""
    priority: Priority = "standard"
    at: datetime
    summary_by: Text = ""
    """The model that wrote the summary and priority, or BY_RULES; empty if the bot gave them."""
    withheld: Text = ""
    """The drafted reply that the customer was not shown."""
