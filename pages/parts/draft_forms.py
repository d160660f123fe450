"""Tests that are being written."""

from dataclasses import dataclass, field

import streamlit as st

from core.records.base import Json, new_id
from core.records.errors import Overtaken, RehearsalError
from core.records.saved import SavedAgent, SavedTest
from core.records.test import Test
from core.workspace import Actor
from pages.parts import unsaved

_UNTOUCHED_KEPT = 20


@dataclass
class Form:
    agent_id: str
    values: Json
    """Fields of `Test`, as last typed."""
    opened: SavedTest | None = None
    draft_id: str = ""
    note: str = ""
    """Where its first values came from."""
    proposed: Test | None = None
    """What it was filled in with, if that is not the saved test."""
    untouched: Json | None = None
    """The values when it was first drawn."""
    exact: bool = False
    """Lead with exact messages and phrases, which need no model."""
    must_run_without_model: bool = False
    ever_filled: set[str] = field(default_factory=set)
    refusal: RehearsalError | None = None
    conflict: Overtaken | None = None
    warned_of: Test | None = None
    """The test as it stood when its warnings were shown; saving it again goes ahead."""
    id: str = field(default_factory=new_id)
    key: str = field(default_factory=new_id)

    @property
    def has_work(self) -> bool:
        return self.untouched is not None and self.values != self.untouched

    @property
    def name(self) -> str:
        return self.values.get("name") or "Untitled"

    def keep(self, typed: Json) -> None:
        self.values.update(typed)
        if self.untouched is None:
            self.untouched = dict(self.values)

    def refill(self, values: Json) -> None:
        self.values, self.key = values, new_id()
        st.rerun()


def hand_over(form: Form) -> None:
    """For the Tests screen to pick up: the screens that open a form need not know who is asking."""
    st.session_state["opening_form"] = form


def being_edited(actor: Actor, agent: SavedAgent) -> Form | None:
    forms = unsaved.of(actor, Form)
    if opening := st.session_state.pop("opening_form", None):
        for stale in [form for form in forms.values() if not form.has_work][:-_UNTOUCHED_KEPT]:
            del forms[stale.id]
        forms[opening.id] = opening
    form = forms.get(st.query_params.get("editing", ""))
    return form if form and form.agent_id == agent.id else None


def with_work(actor: Actor, agent: SavedAgent) -> list[Form]:
    return [form for form in unsaved.of(actor, Form).values() if form.agent_id == agent.id and form.has_work]


def forget(actor: Actor, form: Form) -> None:
    unsaved.of(actor, Form).pop(form.id, None)
