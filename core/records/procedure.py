"""A procedure: a trigger, then steps in order."""

from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from core.records.base import FieldsError, Record, Text
from core.records.tools import ToolName

StepKind = Literal["ask", "act", "branch", "say", "hand_off"]

STEP_LABELS: dict[StepKind, str] = {
    "ask": "Ask for",
    "act": "Use the tool",
    "branch": "Check whether",
    "say": "Say",
    "hand_off": "Hand off",
}


class Step(Record):
    """Exactly one of the five kinds is filled in."""

    ask: Text = ""
    act: Text = ""
    branch: Text = ""
    say: Text = ""
    hand_off: Text = ""
    go_to: int | Literal["end"] | None = None
    """The step that follows, counted from 1, if not the next. A branch goes there only when it holds."""

    @property
    def kind(self) -> StepKind:
        return next(kind for kind in STEP_LABELS if getattr(self, kind))

    @property
    def text(self) -> str:
        return str(getattr(self, self.kind))

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(bool(getattr(self, kind)) for kind in STEP_LABELS) != 1:
            raise ValueError(f"A step has exactly one of: {', '.join(get_args(StepKind))}.")
        if self.branch and self.go_to is None:
            raise ValueError("A branch must say which step to go to when it holds.")
        return self


class Procedure(Record):
    name: ToolName
    trigger: Text = Field(min_length=1)
    """When to follow it, in plain words."""
    steps: tuple[Step, ...] = Field(max_length=50)

    def after(self, number: int) -> int | None:
        """The step to which step `number` leads (a branch: when it holds), or None at the end."""
        target = self.steps[number - 1].go_to or number + 1
        return None if target == "end" or target > len(self.steps) else target

    @model_validator(mode="after")
    def _leads_somewhere(self) -> Self:
        if not self.steps:
            raise FieldsError({"steps": "A procedure needs at least one step."})
        for number, step in enumerate(self.steps, 1):
            if isinstance(step.go_to, int) and not 1 <= step.go_to <= len(self.steps):
                raise FieldsError({"steps": f"Step {number} goes to step {step.go_to}, which does not exist."})
        for number in range(1, len(self.steps) + 1):
            if self._talks_for_ever(number):
                raise FieldsError({"steps": f"From step {number}, it would say the same things for ever."})
        return self

    def _talks_for_ever(self, start: int) -> bool:
        number: int | None = start
        for _ in range(len(self.steps) + 1):
            if number is None or not self.steps[number - 1].say:
                return False
            number = self.after(number)
        return True
