"""Tests: the list, and the form for one of them."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.records.base import Json
from core.records.run import Result, RunRequest
from core.records.saved import SavedAgent, SavedTest
from core.records.text import counted, shorten
from core.workspace import Actor, overview, tests
from pages.parts import (
    draft_chat,
    draft_forms,
    draft_list,
    draft_notices,
    draft_sources,
    run_controls,
    scrolling,
    test_editor,
    test_fields,
    test_files,
    test_place,
    text,
    widgets,
)
from pages.parts.screens import go, link
from pages.parts.text import md

_OTHER_WAYS: dict[str, Callable[[Actor, SavedAgent], None]] = {
    "Use a starter": draft_sources.choose_starter,
    "Draft from articles": draft_sources.from_articles,
    "Draft from a real chat": lambda _, agent: go("tests", agent=agent.id, adding="chat"),
    "Import a file": test_files.import_tests,
}


def draw(actor: Actor, agent: SavedAgent) -> None:
    can_edit = actor.person.can("editor")
    if can_edit and "adding" in st.query_params:
        draft_chat.draw(actor, agent)
        return
    draft_chat.forget()
    if can_edit and (form := draft_forms.being_edited(actor, agent)):
        if form.opened:
            test_place.of(agent).mark(form.opened.id)
        test_editor.draw(actor, agent, form)
        return
    everything = tests.every(actor, agent.id)
    buttons = widgets.heading("Tests", f"{agent.name} · {counted(len(everything), 'test')}")
    if can_edit:
        _adding(actor, agent, buttons)
    if everything:
        _unchecked(actor, agent)
        _list(actor, agent, everything, can_edit=can_edit)
    elif can_edit:
        st.subheader("No tests yet", anchor=False)
        st.markdown("Start with these four, which every team needs.")
        draft_sources.starters(actor, agent)
    else:
        widgets.empty("No tests yet", "An editor can add some.")


def _adding(actor: Actor, agent: SavedAgent, buttons: DeltaGenerator) -> None:
    if way := buttons.menu_button("Other ways to add", list(_OTHER_WAYS)):
        _OTHER_WAYS[way](actor, agent)
    if buttons.button("Add a test", type="primary", icon=":material/add:"):
        test_editor.open_with(agent.id, {})
    draft_notices.unsaved(actor, agent)
    draft_list.draw(actor, agent)


def _unchecked(actor: Actor, agent: SavedAgent) -> None:
    if (standing := overview.standing(actor, agent.id)).has_changes and not standing.running:
        with st.container(border=True):
            run_controls.offer(actor, standing)


def _list(actor: Actor, agent: SavedAgent, everything: list[SavedTest], *, can_edit: bool) -> None:
    place, just_saved = test_place.of(agent), draft_notices.just_saved(agent)
    place.follow(just_saved)
    returned = scrolling.has_returned()
    with st.container(horizontal=True, vertical_alignment="center"):
        # A new key clears the search, which could hide a test that has just been added.
        words, tags = _search(everything, f"{agent.id}-{place.added}")
        found = sorted(tests.search(actor, agent.id, words, tags), key=place.order)
        wanted = next((saved for saved in found if returned and saved.id == place.marked), None)
        shown = widgets.one_page_of(found, "tests", turn_to=wanted)
        st.space("stretch")
        with st.popover("Export", type="tertiary"):
            test_files.export_tests(actor, agent)
    if not shown:
        st.caption("No test matches.")
    if can_edit and all(saved.id != just_saved for saved in shown):
        _advice(agent, everything)
    latest_results = tests.latest_results(actor, agent.id, shown)
    with st.container(gap=None):
        for saved in shown:
            _row(actor, agent, saved, latest_results.get(saved.id), can_edit=can_edit)
            if can_edit and saved.id == just_saved:
                _advice(agent, everything)
    if shown and shown[-1] is not found[-1]:
        following = len(found) - 1 - [saved.id for saved in found].index(shown[-1].id)
        st.caption(f"{counted(following, 'more test')} after this page. The page buttons are above the list.")
    if wanted:
        # A key of its own, or the browser would not run the same script for a second copy in a row.
        with st.container(key=f"scroll-to-{wanted.id}"):
            scrolling.to_marked_row()


def _search(everything: list[SavedTest], key: str) -> tuple[str, list[str]]:
    """It outlasts a visit to a test's form."""
    common: Json = {"label_visibility": "collapsed", "width": 220, "persist_state": "page"}
    words = st.text_input("Search", "", placeholder="Search tests", key=f"words-{key}", **common)
    known_tags = sorted({tag for saved in everything for tag in saved.test.tags})
    return words, st.multiselect("Tags", known_tags, placeholder="Any tag", key=f"tags-{key}", **common)


def _advice(agent: SavedAgent, everything: list[SavedTest]) -> None:
    if saved := draft_notices.advice(agent, everything):
        test_editor.open_with(agent.id, saved.test.model_dump(), saved)


def _row(actor: Actor, agent: SavedAgent, saved: SavedTest, result: Result | None, *, can_edit: bool) -> None:
    test = saved.test
    tags = " ".join(f":gray-badge[{md(tag)}]" for tag in test.tags[:4])
    gist = shorten(test.goal or next(iter(test.exact_messages), test.customer), 110)
    with widgets.row(scrolling.MARKED_ROW if saved.id == test_place.of(agent).marked else saved.id):
        st.markdown(f"**{md(test.name)}** {tags}  \n:gray[{md(gist)}]", width="stretch")
        _verdict(saved, result)
        if not can_edit:
            if st.button("Read", key=f"read-{saved.id}"):
                st.dialog(md(test.name), width="medium")(text.plain)(test_fields.in_words(test))
            return
        run = st.button("Run", key=f"run-{saved.id}", help=f"Uses at most {counted(test.most_replies, 'message')}.")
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
            copy = tests.duplicate(actor, agent.id, test)
            test_place.of(agent).add_copy(copy.id, saved.id)
            widgets.done(f'Added "{copy.test.name}".')
    elif more == "Delete":
        widgets.confirm(f'Delete "{test.name}"?', "Its past results are kept.", "Delete", delete)


def _verdict(saved: SavedTest, result: Result | None) -> None:
    if result is None:
        st.markdown(":gray-badge[Not run]", width="content")
        return
    if result.revision != saved.revision:
        st.caption("Edited since", width="content")
    link("result", widgets.verdict_badge(result.verdict), agent=result.agent_id, id=result.id)
