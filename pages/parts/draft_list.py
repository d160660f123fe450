"""Drafts that wait to be accepted."""

import streamlit as st

from core.records.draft import Draft
from core.records.saved import SavedAgent
from core.records.test import Test
from core.records.text import counted, shorten
from core.workspace import Actor, drafts
from pages.parts import test_editor, widgets
from pages.parts.draft_forms import Form
from pages.parts.text import md

_DRAFTS_A_PAGE = 3


def draw(actor: Actor, agent: SavedAgent) -> None:
    if not (waiting := drafts.waiting(actor, agent.id)):
        return
    with st.container(border=True, gap="xsmall"), widgets.refusals_shown():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"**{counted(len(waiting), 'draft')} to read** "
                ":gray[· A draft is not run or counted until you accept it.]",
                width="stretch",
            )
            if len(waiting) > 1 and st.button("Accept all", type="tertiary"):
                _accept(actor, agent, waiting)
            if len(waiting) > 1 and st.button("Discard all", type="tertiary"):
                _confirm_discarding(actor, agent, waiting)
        rows = st.container(gap=None)
        for draft in widgets.one_page_of(waiting, "drafts", _DRAFTS_A_PAGE):
            with rows:
                _row(actor, agent, draft)


def _row(actor: Actor, agent: SavedAgent, draft: Draft) -> None:
    with widgets.row(draft.id):
        with st.container(gap=None):
            st.markdown(f"**{md(draft.test.name)}**  \n{md(_gist(draft.test))}")
            st.caption(md(draft.origin))
        accept = st.button("Accept", key=f"accept-{draft.id}")
        edit = st.button("Edit", key=f"edit-{draft.id}")
        discard = st.button("Discard", key=f"discard-{draft.id}", type="tertiary")
    if accept:
        _accept(actor, agent, [draft])
    elif edit:
        test_editor.open_form(Form(agent.id, draft.test.model_dump(), draft_id=draft.id, note=draft.origin))
    elif discard and draft.article:
        widgets.done(_discard(actor, agent, [draft]))
    elif discard:
        # A person wrote this one, so it cannot simply be drafted again.
        _confirm_discarding(actor, agent, [draft])


def _gist(test: Test) -> str:
    """Enough to accept it on: what is asked, and everything that is expected."""
    asked = next(iter(test.exact_messages), test.first_message or test.goal)
    expected = [*test.success_criteria, *(f'Must say "{phrase}"' for phrase in test.must_say)]
    return " · ".join([f'Asks "{shorten(asked, 160)}"', *expected])


def _accept(actor: Actor, agent: SavedAgent, chosen: list[Draft]) -> None:
    added = drafts.accept(actor, agent.id, [draft.id for draft in chosen])
    widgets.done(f"Added {counted(len(added), 'test')}.")


def _discard(actor: Actor, agent: SavedAgent, chosen: list[Draft]) -> str:
    drafts.discard(actor, agent.id, [draft.id for draft in chosen])
    return f"Discarded {counted(len(chosen), 'draft')}."


def _confirm_discarding(actor: Actor, agent: SavedAgent, chosen: list[Draft]) -> None:
    question = f"Discard {counted(len(chosen), 'draft')}?"
    widgets.confirm(question, "Your tests stay as they are.", "Discard", lambda: _discard(actor, agent, chosen))
