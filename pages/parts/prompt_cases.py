"""A suite's working cases: a grid to type in, and files in and out."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.files import TABLE_TYPES, file_stem
from core.files.cases import read_cases, write_cases
from core.records.errors import Invalid
from core.records.suite import Case, SavedSuite, SuiteSettings
from core.records.text import counted, listed, shorten
from core.workspace import Actor, suites
from pages.parts import draft_privacy, prompt_grid, uploads, widgets
from pages.parts.test_files import show_problems
from pages.parts.text import md

_LISTED_AT_MOST = 50
_PREVIEWED = 100


def draw(actor: Actor, suite: SavedSuite) -> None:
    cases, can_edit = suites.cases(actor, suite.id), actor.person.can("editor")
    with st.container(horizontal=True, vertical_alignment="center"):
        hidden = f", and {cases.held_out:,} held out and hidden" * bool(cases.held_out)
        how = " Type or paste into the grid. A blank answer is not checked." * can_edit
        st.caption(f"{counted(len(cases.working), 'working case')}{hidden}.{how}", width="stretch")
        if can_edit and st.button("Upload cases", icon=":material/upload:"):
            _upload(actor, suite)
        written = partial(write_cases, cases.working, suite.settings, "xlsx")
        uploads.download("Download", written, f"{file_stem(suite.name)}-cases.xlsx", in_menu=False)
    _left_out(cases.working, cases.left_out)
    if can_edit:
        prompt_grid.draw(actor, suite, cases.working)
    elif cases.working:
        with st.container(key="cases-table"):
            prompt_grid.table(cases.working, suite.settings)


def _left_out(cases: Sequence[Case], causes: dict[str, str]) -> None:
    if not causes:
        return
    with st.expander(f"{counted(len(causes), 'case')} left out of the score", icon=":material/warning:"):
        lines = [f"{shorten(case.input, 100)}\n    {causes[case.key]}" for case in cases if case.key in causes]
        st.text("\n".join(lines[:_LISTED_AT_MOST]))
        if more := len(lines[_LISTED_AT_MOST:]):
            st.caption(f"And {more:,} more.")


@st.dialog("Upload cases", width="large")
def _upload(actor: Actor, suite: SavedSuite) -> None:
    settings = suite.settings
    file = st.file_uploader("An Excel or CSV file, with one case a row", TABLE_TYPES, max_upload_size=uploads.MAX_MB)
    if file is None:
        headers = listed(["input", *settings.output])
        st.caption(md(f'Its columns are {headers}. A "yes" in a holdout column keeps that case for validation.'))
        return
    try:
        read = uploads.remembered("cases-read", file.file_id, lambda: read_cases(uploads.upload_of(file), settings))
    except Invalid as refusal:
        show_problems(refusal)
        return
    uploads.notices(read.notices)
    with widgets.refusals_shown():
        cases = _without_personal_details(read.cases, settings, file.file_id)
        if shown := suites.working_among(actor, suite.id, cases)[:_PREVIEWED]:
            prompt_grid.table(shown, settings)
        st.caption("A case with the same input as one that is already here takes its place.")
        if st.button(f"Import {counted(len(cases), 'case')}", type="primary", disabled=not cases):
            said = suites.save_cases(actor, suite.id, cases)
            draft_privacy.forget(file.file_id)
            del st.session_state["cases-read"]
            widgets.done(said)


def _without_personal_details(cases: Sequence[Case], settings: SuiteSettings, key: str) -> Sequence[Case]:
    hint = "Names, emails, phone numbers and the like are replaced with stand-ins before anything is saved."
    if not st.checkbox("These are real messages", help=hint):
        return cases
    replace = draft_privacy.review([text for case in cases for text in settings.free_texts(case)], key)
    return [settings.reworded(case, replace) for case in cases]
