"""The form for a procedure."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from core.records.base import Json, digest
from core.records.errors import Invalid
from core.records.procedure import STEP_LABELS, Procedure, Step
from core.records.text import counted, shorten
from core.workspace import Actor
from pages.parts.agent_forms.actions import NAME_HINT
from pages.parts.agent_forms.fields import Draft, Fields
from pages.parts.agent_forms.lists import Part, Rows

_EXAMPLES = {
    "ask": "the order number",
    "branch": "the order is more than 30 days old",
    "say": "The money arrives within 5 working days.",
    "hand_off": "Why a person is needed",
}


def _form(actor: Actor, draft: Draft, fields: Fields) -> Callable[[], Procedure]:
    left, right = st.columns([1, 2])
    with left:
        fields.line("name", "Procedure's name", "refund", NAME_HINT)
    with right:
        fields.line("trigger", "When to follow it", "The customer wants their money back.")
    steps = [Step.parse(step) for step in fields.given.get("steps", ())]
    rows = Rows(draft, fields, [{"kind": s.kind, "text": s.text, "go_to": s.go_to} for s in steps] or [{}])
    # A jump is kept by the row that it leads to, so that it survives steps being moved or removed.
    if "jumps" not in draft.held:
        draft.held["jumps"] = _jumps(steps, rows.ids)
    jumps = draft.held["jumps"]
    typed = {row_id: _step(draft, rows, row_id, row, jumps) for row_id, row in rows}
    fields.problems.beside("steps")
    rows.add_button("Add a step", {})
    return lambda: Procedure.parse({**fields.typed, "steps": _read(typed, jumps)})


def _jumps(steps: list[Step], ids: list[str]) -> Json:
    return {
        row_id: ids[step.go_to - 1] if isinstance(step.go_to, int) else step.go_to or ""
        for row_id, step in zip(ids, steps, strict=False)
    }


def _step(draft: Draft, rows: Rows, row_id: str, row: Fields, jumps: Json) -> Json:
    first, second, third, buttons = st.columns([3, 8, 3, 1.2], vertical_alignment="bottom")
    with first:
        kind = row.choice("kind", f"Step {rows.ids.index(row_id) + 1}", STEP_LABELS)
    with second:
        if kind == "act":
            act = row.inside("act", row.given)
            # A tool that has gone since it was chosen stays listed, or the step would silently get another.
            names = filter(None, [*draft.opened.tool_names, draft.last.get(f"{act.key}-text")])
            text = act.choice("text", "Tool", {name: name for name in names})
        else:
            text = row.line("text", "Reason" if kind == "hand_off" else "What", _EXAMPLES[kind])
    with third:
        targets = {each: f"Step {number}" for number, each in enumerate(rows.ids, 1)}
        if kind != "hand_off":
            choices = {"": "Choose" if kind == "branch" else "The next step", **targets, "end": "The end"}
            # A field of its own for each order of steps, since their numbers are its labels.
            jump = replace(row.inside(digest([rows.ids, kind]), {"go_to": jumps.get(row_id)}), draft=None)
            jumps[row_id] = jump.choice("go_to", "If so, go to" if kind == "branch" else "Then", choices)
            draft.note(f"{row_id}-jump", jumps[row_id], jumps[row_id])
    with buttons, st.container(horizontal=True, wrap=False):
        rows.up_button(row_id)
        rows.remove_button(row_id)
    return {kind: text or ""}


def _read(typed: dict[str, Json], jumps: Json) -> list[Step]:
    numbers: Json = {row_id: number for number, row_id in enumerate(typed, 1)} | {"end": "end"}
    steps = []
    for row_id, step in typed.items():
        if not any(text.strip() for text in step.values()):
            raise Invalid(fields={"steps": f"Step {numbers[row_id]} is empty. Fill it in, or remove it."})
        try:
            steps.append(Step.parse({**step, "go_to": numbers.get(jumps.get(row_id, ""))}))
        except Invalid as error:
            raise Invalid(fields={"steps": f"Step {numbers[row_id]}: {error}"}) from None
    return steps


PROCEDURES = Part(
    "procedures",
    "a procedure",
    "Steps that the agent follows in order, such as for a refund. Each reply shows which step it is at.",
    lambda procedure: f"{counted(len(procedure.steps), 'step')} · {shorten(procedure.trigger, 90)}",
    _form,
)
