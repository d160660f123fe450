"""Tests: the list, and the form for one of them."""

import streamlit as st

from core.records.run import RunRequest
from core.records.saved import SavedAgent, SavedTest
from core.records.text import counted, shorten
from core.workspace import Actor, tests
from pages.parts import run_controls, test_editor, test_fields, text, widgets
from pages.parts.text import md


def draw(actor: Actor, agent: SavedAgent) -> None:
    can_edit = actor.person.can("editor")
    if can_edit and (draft := test_editor.current_draft(agent)):
        test_editor.draw(actor, agent, draft)
        return
    everything = tests.every(actor, agent.id)
    buttons = widgets.heading("Tests", f"{agent.name} · {counted(len(everything), 'test')}")
    if can_edit and buttons.button("Add a test", type="primary", icon=":material/add:"):
        test_editor.open_with(agent.id, {})
    if not everything:
        widgets.empty("No tests yet", "Start with the question that your customers ask most.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        words = st.text_input("Search", placeholder="Search tests", label_visibility="collapsed", width=260)
        known_tags = sorted({tag for saved in everything for tag in saved.test.tags})
        tags = st.multiselect(
            "Tags", known_tags, placeholder="Any tag", label_visibility="collapsed", width=260
        )
        shown = widgets.one_page_of(tests.search(actor, agent.id, words, tags), "tests")
    if not shown:
        st.caption("No test matches.")
    with st.container(gap=None):
        for saved in shown:
            _row(actor, agent, saved, can_edit=can_edit)


def _row(actor: Actor, agent: SavedAgent, saved: SavedTest, *, can_edit: bool) -> None:
    test = saved.test
    tags = " ".join(f":gray-badge[{md(tag)}]" for tag in test.tags[:4])
    gist = shorten(test.goal or next(iter(test.exact_messages), test.customer), 110)
    with widgets.row(saved.id):
        st.markdown(f"**{md(test.name)}** {tags}  \n:gray[{md(gist)}]", width="stretch")
        if not can_edit:
            if st.button("Read", key=f"read-{saved.id}"):
                st.dialog(md(test.name), width="medium")(text.plain)(test_fields.in_words(test))
            return
        run = st.button(
            "Run", key=f"run-{saved.id}", help=f"Uses at most {counted(test.most_replies, 'message')}."
        )
        edit = st.button("Edit", key=f"edit-{saved.id}")
        more = st.menu_button("More", ["Duplicate", "Delete"], key=f"more-{saved.id}")

    def delete() -> str:
        tests.delete(actor, agent.id, saved)
        return f'Deleted "{test.name}".'

    if run:
        run_controls.start(actor, agent, RunRequest(tests=(test.name,)))
    elif edit:
        test_editor.open_with(agent.id, test.model_dump(), saved)
    elif more == "Duplicate":
        with widgets.refusals_shown():
            widgets.done(f'Added "{tests.duplicate(actor, agent.id, test).test.name}".')
    elif more == "Delete":
        widgets.confirm(f'Delete "{test.name}"?', "Its past results are kept.", "Delete", delete)
