"""A test: who the customer is, and what counts as a pass."""

from typing import Literal, Self, get_args

import regex
from pydantic import Field, JsonValue, ValidationInfo, field_validator, model_validator

from core.records.base import FieldsError, Lines, Name, Record, Text
from core.records.handoff import Trigger

MAX_TESTS = 1000
MAX_SCRIPT_LINES = 50

LABELS = {
    "name": "Name",
    "customer": "Customer",
    "goal": "Goal",
    "success_criteria": "Success criteria",
    "first_message": "First message",
    "max_turns": "Max turns",
    "allow_read_only_actions": "Allow read-only actions",
    "script": "Exact messages",
    "must_say": "Must say",
    "must_not_say": "Must not say",
    "must_use": "Must use",
    "must_not_use": "Must not use",
    "tool_order": "Tools in this order",
    "pattern": "Must match pattern",
    "max_reply_length": "Maximum reply length",
    "expect_handoff": "Expected handoff",
    "handoff_by_turn": "Handoff by turn",
    "check_facts": "Check for made-up facts",
    "tool_results": "Tool results",
    "tool_failures": "Tool failures",
    "customer_note": "Note from an earlier handoff",
    "tags": "Tags",
}
"""The form's label for each field. Files may use either as a header."""


class TextRules(Record):
    """Rule checks on any written answer, from an agent or from a single prompt."""

    must_say: Lines = Field((), max_length=100)
    must_not_say: Lines = Field((), max_length=100)
    pattern: Text = Field("", max_length=500)
    max_reply_length: int | None = Field(None, ge=1)

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        # Compiling unrolls counted repeats, so nested ones could fill the memory.
        repeats = 1
        for count in regex.findall(r"\{(\d+)", pattern):
            repeats *= max(int(count), 1)
        if repeats > 1_000_000:
            raise ValueError("This pattern repeats its parts too many times. Use smaller counts.")
        try:
            regex.compile(pattern)
        except regex.error as error:
            raise ValueError(f"This pattern cannot be read: {error}.") from None
        return pattern


class Situation(Record):
    """What a chat starts with, apart from the agent itself."""

    allow_read_only_actions: bool = False
    tool_results: dict[str, JsonValue] = Field(default_factory=dict)
    tool_failures: dict[str, Text] = Field(default_factory=dict)
    customer_note: Text = Field("", max_length=2000)

    @field_validator("tool_results", "tool_failures", mode="before")
    @classmethod
    def _one_tool_a_line(cls, typed: object) -> object:
        if not isinstance(typed, str):
            return typed
        lines = [line.partition(":") for line in typed.splitlines() if line.strip()]
        if not all(tool.strip() and said.strip() for tool, _, said in lines):
            raise ValueError('Write one tool a line, as in "orders: Order 1042 is late".')
        if len({tool.strip() for tool, _, _ in lines}) < len(lines):
            raise ValueError("A tool is named twice. Give each tool one line.")
        return {tool.strip(): said.strip() for tool, _, said in lines}


class Test(TextRules, Situation):
    name: Name
    customer: Text = Field("", max_length=1000)
    goal: Text = Field("", max_length=1000)
    success_criteria: Lines = ()
    first_message: Text = Field("", max_length=500)
    max_turns: int = Field(6, ge=1, le=8)
    script: Lines = Field((), max_length=MAX_SCRIPT_LINES)
    must_use: Lines = ()
    must_not_use: Lines = ()
    tool_order: Lines = ()
    expect_handoff: Literal["none", "any"] | Trigger | None = None
    handoff_by_turn: int | None = Field(None, ge=1)
    check_facts: bool = False
    tags: Lines = Field((), max_length=20)

    @property
    def exact_messages(self) -> tuple[str, ...]:
        """What the customer writes when no model plays them; otherwise empty."""
        if self.script or self.customer or self.goal:
            return self.script
        return (self.first_message,)

    @property
    def most_replies(self) -> int:
        return len(self.exact_messages) or self.max_turns

    @property
    def has_rule_checks(self) -> bool:
        on_text = self.must_say or self.must_not_say or self.pattern or self.max_reply_length
        return bool(on_text or self.must_use or self.must_not_use or self.tool_order or self.expect_handoff)

    @property
    def needs_judge(self) -> bool:
        return bool(self.success_criteria) or self.check_facts

    @field_validator("success_criteria", "script", "must_say", "must_not_say", "tags")
    @classmethod
    def _fits(cls, lines: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        limit = 1000 if info.field_name == "success_criteria" else 20_000
        if (length := len("\n".join(lines))) > limit:
            raise ValueError(f"At most {limit:,} characters; this has {length:,}.")
        return lines

    @field_validator("expect_handoff", mode="before")
    @classmethod
    def _known_expectation(cls, expected: object) -> object:
        choices = ("none", "any", *get_args(Trigger))
        if expected and expected not in choices:
            raise ValueError(f"This must be one of: {', '.join(choices)}.")
        return expected or None

    @model_validator(mode="after")
    def _can_be_played_and_judged(self) -> Self:
        causes = {}
        if not (self.script or self.first_message or self.customer or self.goal):
            causes["customer"] = "Describe the customer and their goal, or give their exact messages."
        if self.script and self.first_message and self.first_message != self.script[0]:
            causes["first_message"] = "The exact messages already say how the chat starts. Remove one of the two."
        if not (self.needs_judge or self.has_rule_checks):
            causes["success_criteria"] = "A test needs at least one criterion or rule check, or it could never fail."
        if self.handoff_by_turn and self.expect_handoff in (None, "none"):
            causes["handoff_by_turn"] = "This applies only when a handoff is expected."
        if causes:
            raise FieldsError(causes)
        return self
