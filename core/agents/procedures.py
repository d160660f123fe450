"""Following a procedure. The model does each step; this code decides which step comes next.

Progress is worked out from the tool calls in the transcript, so it cannot outlive or leave its chat.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.llm import prompt_beside
from core.records.base import Json
from core.records.chat import ToolCall
from core.records.procedure import STEP_LABELS, Procedure, Step
from core.records.tools import NEXT_STEP, Parameter
from core.sandbox import Tool, failed, malformed, read_arguments

PROMPT = prompt_beside(__file__, "procedures")
_TOLD = dict(line.split(": ", 1) for line in prompt_beside(__file__, "steps").splitlines())
_OUTCOMES = {"ask": ("done", "cancel"), "branch": ("yes", "no", "cancel"), "act": ("cancel",)}
_ENDINGS = {"finished": "finished", "failed": "stopped, as it failed", "cancelled": "cancelled"}

_NEXT_STEP = Tool(
    NEXT_STEP,
    "Move on from the current step of the procedure that you are following.",
    {
        "outcome": Parameter(
            description='"done" once the customer has given what the step asks for; "yes" or "no" for a step '
            'that checks something; "cancel" if the customer no longer wants this or cannot go on'
        )
    },
)


@dataclass(frozen=True)
class Position:
    procedure: Procedure
    number: int
    to_say: tuple[str, ...] = ()
    """The "say" steps passed on the way here."""
    ending: str = ""
    """A key of `_ENDINGS`, once the procedure is over."""

    @property
    def step(self) -> Step:
        return self.procedure.steps[self.number - 1]

    @property
    def waiting(self) -> bool:
        return not self.ending and not self.step.hand_off

    @property
    def label(self) -> str:
        """For the reader of a transcript."""
        where = f"{self.procedure.name}, step {self.number} of {len(self.procedure.steps)}"
        ending = f" ({_ENDINGS[self.ending]})" if self.ending else ""
        return f"{where}: {STEP_LABELS[self.step.kind]} “{self.step.text}”{ending}"

    @property
    def instruction(self) -> str:
        """For the model."""
        told = [_TOLD["say"].format(text=text) for text in self.to_say]
        return "\n".join([*told, _TOLD[self.ending or self.step.kind].format(text=self.step.text.rstrip("."))])

    def moved_to(self, number: int | None) -> "Position":
        here = replace(self, to_say=())
        while number is not None and number <= len(self.procedure.steps):
            here = replace(here, number=number)
            if not here.step.say:
                return here
            here = replace(here, to_say=(*here.to_say, here.step.say))
            number = self.procedure.after(number)
        return replace(here, ending="finished")

    def after(self, call: ToolCall) -> "Position":
        onward = self.procedure.after(self.number)
        if call.name == NEXT_STEP and not failed(call):
            outcome = call.arguments["outcome"]
            if outcome == "cancel":
                return replace(self, to_say=(), ending="cancelled")
            return self.moved_to(self.number + 1 if outcome == "no" else onward)
        # A call that the model got wrong is not an attempt yet: it may call again.
        if call.name != self.step.act or malformed(call):
            return self
        # Only a branch can take a failure into account. Any other step would carry on as if all were well.
        if failed(call) and not (onward and self.procedure.steps[onward - 1].branch):
            return replace(self, to_say=(), ending="failed")
        return self.moved_to(onward)


class Progress:
    """Where one chat stands in the agent's procedures."""

    def __init__(self, procedures: Sequence[Procedure], earlier: Sequence[ToolCall]) -> None:
        self._procedures = {procedure.name: procedure for procedure in procedures}
        self.position: Position | None = None
        for call in earlier:
            self.note(call)
        if self.position and not self.position.waiting:
            self.position = None

    def answer(self, name: str, written: str) -> ToolCall | None:
        """The call, if it starts a procedure or moves through one."""
        if name in self._procedures:
            return ToolCall(name=name, result={})
        if name != NEXT_STEP or not self._procedures:
            return None
        if not (self.position and self.position.waiting):
            return ToolCall(name=name, result={"error": "No procedure is being followed."})
        try:
            outcome = read_arguments(written, _NEXT_STEP.parameters)["outcome"].strip().lower()
        except ValueError:
            outcome = ""
        refusal: Json = {"error": f"That does not finish this step. {self.position.instruction}"}
        allowed = outcome in _OUTCOMES[self.position.step.kind]
        return ToolCall(name=name, arguments={"outcome": outcome}, result={} if allowed else refusal)

    def note(self, call: ToolCall) -> ToolCall:
        """Take `call` into account. If that leads to another step, its result tells the model so."""
        before = self.position
        if procedure := self._procedures.get(call.name):
            self.position = Position(procedure, 1).moved_to(1)
        elif before and before.waiting:
            self.position = before.after(call)
        if self.position is None or self.position is before or not isinstance(call.result, dict):
            return call
        result = {**call.result, "procedure": self.position.instruction}
        return call.but(result=result, note=f"{call.note} Now at {self.position.label}.".strip())


def procedure_tools(procedures: Sequence[Procedure]) -> list[Tool]:
    starts = [Tool(each.name, f"Start this procedure. When: {each.trigger}") for each in procedures]
    return [*starts, _NEXT_STEP] if starts else []
