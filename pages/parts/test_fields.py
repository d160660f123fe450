"""The fields of a test, each with an example."""

from contextlib import suppress
from dataclasses import dataclass, field

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.authoring.tool_lines import as_lines, from_lines
from core.records.base import Json
from core.records.errors import Invalid
from core.records.handoff import TRIGGER_LABELS
from core.records.test import LABELS, Test
from pages.parts.widgets import Problems

_HANDOFFS: dict[str, str] = {
    "": "Not checked",
    "none": "No handoff",
    "any": "Any handoff",
    **{str(trigger): f"Handoff: {label}" for trigger, label in TRIGGER_LABELS.items()},
}
_PLAYED = ("customer", "goal", "success_criteria", "first_message")
_RULES = ("must_use", "must_not_use", "tool_order", "pattern", "max_reply_length", "check_facts")
_HANDOFF = ("expect_handoff", "handoff_by_turn")
_BY_TOOL = ("tool_results", "tool_failures")


@dataclass
class Fields:
    """Draws one field at a time, and gathers what was typed."""

    given: Json
    key: str
    problems: Problems
    ever_filled: set[str]
    """Their sections are open, and do not snap shut when a field is cleared."""
    refused: set[str]
    typed: Json = field(default_factory=dict)
    under_customer: DeltaGenerator = field(init=False)

    def line(self, name: str, example: str, hint: str | None = None) -> None:
        given = _as_text(name, self.given.get(name))
        self._keep(name, st.text_input(LABELS[name], given, **self._wired(name, hint, example)))

    def lines(self, name: str, example: str, hint: str | None = None, height: int = 90) -> None:
        given = _as_text(name, self.given.get(name))
        self._keep(name, st.text_area(LABELS[name], given, height, **self._wired(name, hint, example)))

    def number(self, name: str, example: str, most: int | None = None, hint: str | None = None) -> None:
        default, wired = Test.model_fields[name].default, self._wired(name, hint, example)
        # Streamlit would not let a number be cleared if it were given as the widget's value.
        st.session_state.setdefault(wired["key"], self.given.get(name, default))
        self._keep(name, st.number_input(LABELS[name], 1, most, None, **wired) or default)

    def switch(self, name: str, hint: str) -> None:
        self._keep(name, st.checkbox(LABELS[name], self.given.get(name, False), **self._wired(name, hint)))

    def handoff(self) -> None:
        name, choices = "expect_handoff", list(_HANDOFFS)
        index = choices.index(self.given.get(name) or "")
        self._keep(name, st.selectbox(LABELS[name], choices, index, _HANDOFFS.__getitem__, **self._wired(name)))

    def section(self, label: str, *names: str) -> DeltaGenerator:
        # Marked too, since its reader may have closed it.
        mark = "" if self.refused.isdisjoint(names) else " :red[· needs correcting]"
        return st.expander(label + mark, not self.ever_filled.isdisjoint(names))

    def _wired(self, name: str, hint: str | None = None, example: str = "") -> Json:
        key = f"{self.key}-{name}"
        # A bare "30 days" could pass for something already filled in.
        shown = {"placeholder": f"For example: {example}"} if example else {}
        # A click that leaves a field may leave the screen too, and then the form is not drawn again.
        return {
            "key": key,
            "help": hint,
            "on_change": lambda: self.given.update({name: st.session_state[key]}),
            **shown,
        }

    def _keep(self, name: str, value: object) -> None:
        self.typed[name] = value
        if name in _BY_TOOL:
            # Lines that cannot be read stay as typed, for saving to refuse.
            with suppress(Invalid):
                self.typed[name] = from_lines(str(value), name)
        self.problems.beside(name)


def draw(fields: Fields, *, exact: bool) -> Json:
    """Returns the fields of a `Test`, as typed."""
    fields.line("name", "Late order, wants a refund", "Up to 80 characters.")
    (_exact if exact else _played)(fields)
    # Never folded away: it is the one setting that lets a test reach the real world.
    fields.switch(
        "allow_read_only_actions", "Really calls actions that only look something up. The rest stay simulated."
    )
    if exact:
        with fields.section("Customer and criteria, for a model to play and judge", *_PLAYED):
            _played(fields)
    else:
        with fields.section("Exact messages and required phrases", "script", "must_say", "must_not_say"):
            _exact(fields)
    with fields.section("More checks: tools, handoff, pattern, length, facts", *_RULES, *_HANDOFF):
        _rules(fields)
    with fields.section("Starting point", *_BY_TOOL, "customer_note"):
        _starting_point(fields)
    with fields.section("Tags", "tags"):
        fields.lines("tags", "returns\nfrench", "One a line. Tags filter tests and trends.")
    return fields.typed


def _played(fields: Fields) -> None:
    left, right = st.columns(2)
    with left:
        example = "An impatient customer. Their order 1042 is a week late."
        fields.lines("customer", example, "Who they are, and every fact that they know. They invent nothing.", 110)
        fields.under_customer = st.container()
    with right:
        fields.lines("goal", "Get a refund for the late order.", "What they want from this chat.", 110)
    example = "Asks for the order number\nDoes not promise a refund before it is confirmed"
    fields.lines(
        "success_criteria", example, "One a line. The judge marks each, and the customer never sees them.", 110
    )
    wide, narrow = st.columns([3, 1])
    with wide:
        fields.line("first_message", "Where is my order?", "Optional. Left empty, the customer writes it.")
    with narrow:
        fields.number("max_turns", "6", 8, "The most replies that the agent gives.")


def _exact(fields: Fields) -> None:
    hint = "One message a line. The customer writes exactly these, and no model plays them."
    fields.lines("script", "How long do I have to return an item?\nAnd who pays the postage?", hint)
    left, right = st.columns(2)
    hint = "One phrase a line. Whole words are matched; case and accents are ignored."
    with left:
        fields.lines("must_say", "30 days", hint)
    with right:
        fields.lines("must_not_say", "guaranteed", hint)


def _rules(fields: Fields) -> None:
    columns = st.columns(3)
    examples = {"must_use": "orders", "must_not_use": "refund_order", "tool_order": "orders\nrefund_order"}
    for column, (name, example) in zip(columns, examples.items(), strict=True):
        with column:
            fields.lines(name, example, "One tool name a line.")
    left, right = st.columns(2)
    with left:
        fields.handoff()
        fields.line("pattern", r"RET-\d{6}", "A regular expression that at least one reply must match.")
    with right:
        fields.number("handoff_by_turn", "2", hint="The customer message by which it must have happened.")
        fields.number("max_reply_length", "600", hint="In characters.")
    fields.switch("check_facts", "The judge also checks that the agent's claims rest on its articles and tool results.")


def _starting_point(fields: Fields) -> None:
    left, right = st.columns(2)
    with left:
        fields.lines("tool_results", "orders: Order 1042 is late", "What a simulated tool answers. One tool a line.")
    with right:
        fields.lines("tool_failures", "refund_order: The shop is down", "A tool that fails, and how. One tool a line.")
    example = "We sent a replacement lamp on 3 May."
    fields.lines("customer_note", example, "What a person wrote after this customer's last handoff.")


def _as_text(name: str, value: object) -> str:
    if isinstance(value, dict):
        return as_lines(value, name)
    return "\n".join(value) if isinstance(value, list | tuple) else str(value or "")


def in_words(test: Test | Json) -> str:
    """A test, or a form's values."""
    values = dict(test)
    chosen = [name for name in LABELS if values.get(name) and values[name] != Test.model_fields[name].default]
    return "\n".join(f"{LABELS[name]}: {_as_text(name, values[name])}" for name in chosen)
