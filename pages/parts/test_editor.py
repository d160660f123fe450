"""The form for one test. Any screen can open it, filled in."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from core.records.base import Json, new_id
from core.records.errors import Conflict
from core.records.saved import SavedAgent, SavedTest
from core.records.test import Test
from core.records.text import listed
from core.workspace import Actor, tests
from pages.parts import test_fields, text, widgets
from pages.parts.screens import go, link
from pages.parts.text import md


@dataclass
class Draft:
    """A test being written. It lasts while the tab is open, so leaving the form loses nothing submitted."""

    agent_id: str
    values: Json
    opened: SavedTest | None
    exact: bool = False
    """Lead with exact messages and phrases, which need no model."""
    accepted: Test | None = None
    """The test as it stood when its warnings were shown; saving it again goes ahead."""
    key: str = field(default_factory=new_id)

    def refill(self, **values: Any) -> None:
        self.values, self.key = {**self.values, **values}, new_id()
        st.rerun()


def open_with(agent_id: str, values: Json, opened: SavedTest | None = None) -> None:
    """`values` are fields of `Test`, and need not be complete."""
    exact = bool(values.get("script")) and not values.get("success_criteria")
    st.session_state["test_draft"] = Draft(agent_id, values, opened, exact)
    go("tests", agent=agent_id, editing="1")


def open_for_article(actor: Actor, agent_id: str, title: str) -> None:
    open_with(agent_id, {"name": tests.free_name(actor, agent_id, title), "first_message": title[:500]})


def current_draft(agent: SavedAgent) -> Draft | None:
    draft: Draft | None = st.session_state.get("test_draft")
    return draft if draft and draft.agent_id == agent.id and "editing" in st.query_params else None


def draw(actor: Actor, agent: SavedAgent, draft: Draft) -> None:
    widgets.heading("Edit test" if draft.opened else "New test", agent.name)
    if not draft.exact and not tests.has_models(actor):
        _no_model(
            actor, draft, "No model is connected. It takes one to play a customer or to judge criteria."
        )
    problems = widgets.Problems()
    with st.form(draft.key, border=False, enter_to_submit=False):
        values = test_fields.draw(test_fields.Fields(draft.values, draft.key, problems), exact=draft.exact)
        with st.container(horizontal=True):
            save = st.form_submit_button("Save", type="primary")
            cancel = st.form_submit_button("Cancel")
    if cancel:
        _close(agent)
    if save:
        draft.values = values
        with problems.shown():
            _save(actor, agent, draft, Test.parse(values))
    if draft.accepted:
        _warnings(actor, agent, draft, draft.accepted)


def _save(actor: Actor, agent: SavedAgent, draft: Draft, test: Test) -> None:
    warned = tests.lacks_models(actor, agent.id, test) or tests.impossible_checks(actor, agent.id, test)
    if warned and draft.accepted != test:
        draft.accepted = test
        return
    try:
        tests.save(actor, agent.id, test, draft.opened)
    except Conflict as conflict:
        _conflict(actor, draft, test, str(conflict))
    else:
        widgets.say_next(f'Saved "{test.name}".')
        _close(agent)


def _warnings(actor: Actor, agent: SavedAgent, draft: Draft, test: Test) -> None:
    if roles := tests.lacks_models(actor, agent.id, test):
        _no_model(
            actor,
            draft,
            f"This test needs a model for the {listed([*roles])}, and will end in Error without one.",
            "late",
        )
    for cause in tests.impossible_checks(actor, agent.id, test):
        st.warning(md(f"{cause} This test would end in Error."), icon=":material/warning:")
    st.caption("Not saved yet. Change the test, or press Save again to keep it as it is.")


def _no_model(actor: Actor, draft: Draft, said: str, key: str = "early") -> None:
    with st.container(border=True):
        st.markdown(f":material/info: {said}")
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Use exact messages and required phrases", key=f"exact-{key}"):
                draft.exact, draft.accepted = True, None
                draft.refill(
                    script=draft.values.get("script") or draft.values.get("first_message", ""),
                    first_message="",
                )
            if actor.person.can("admin"):
                link("settings", "Connect a model", "power")
            else:
                st.caption("Connect a model: an admin can do so in Settings.")


def _conflict(actor: Actor, draft: Draft, mine: Test, cause: str) -> None:
    """Shows what the other person saved. Saving again is then a choice, not an accident."""
    test_id = draft.opened.id if draft.opened else None
    theirs = next((saved for saved in tests.every(actor, draft.agent_id) if saved.id == test_id), None)
    st.error(md(f"{cause} Press Save again to keep your version, or Cancel to leave theirs."))
    if theirs:
        st.caption("Keeping yours would change theirs like this:")
        text.diff(test_fields.in_words(theirs.test), test_fields.in_words(mine))
    draft.opened = theirs


def _close(agent: SavedAgent) -> None:
    del st.session_state["test_draft"]
    go("tests", agent=agent.id)
