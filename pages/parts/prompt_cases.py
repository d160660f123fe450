"""A suite's working cases: a grid to type in, and files in and out."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from core.files import TABLE_TYPES, file_stem
from core.files.cases import case_columns, cells_of, grid_changes, read_cases, write_cases
from core.records.errors import Invalid
from core.records.suite import NO, YES, Case, SavedSuite, SuiteSettings
from core.records.text import counted, listed, shorten
from core.workspace import Actor, suites
from pages.parts import draft_privacy, uploads, widgets
from pages.parts.prompt_settings import as_opened
from pages.parts.test_files import show_problems
from pages.parts.text import md

_OWN_LABELS = {"input": "Input", "must_say": "Must say", "must_not_say": "Must not say"}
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
        _grid(actor, *as_opened("save-cases", (suite, cases.working)))
    elif cases.working:
        _table(cases.working, suite.settings)


def _left_out(cases: Sequence[Case], causes: dict[str, str]) -> None:
    if not causes:
        return
    with st.expander(f"{counted(len(causes), 'case')} left out of the score", icon=":material/warning:"):
        lines = [f"{shorten(case.input, 100)}\n    {causes[case.key]}" for case in cases if case.key in causes]
        st.text("\n".join(lines[:_LISTED_AT_MOST]))
        if more := len(lines[_LISTED_AT_MOST:]):
            st.caption(f"And {more:,} more.")


def _grid(actor: Actor, suite: SavedSuite, opened: list[Case]) -> None:
    settings, key = suite.settings, f"cases-{suite.id}-{suite.revision}"
    rows = [cells_of(case, settings) for case in opened] or [dict.fromkeys(case_columns(settings), "")]
    with st.form(key, border=False):
        typed = st.data_editor(
            rows, key=f"{key}-grid", num_rows="dynamic", column_config=_columns(settings), placeholder=""
        )
        save = st.form_submit_button("Save cases", type="primary", key="save-cases")
    if save:
        with widgets.refusals_shown():
            widgets.done(suites.save_cases(actor, suite.id, *grid_changes(opened, typed, settings)))


def _table(cases: Sequence[Case], settings: SuiteSettings) -> None:
    st.dataframe([cells_of(case, settings) for case in cases], column_config=_columns(settings), hide_index=True)


def _columns(settings: SuiteSettings) -> dict[str, Any]:
    columns = {
        name: st.column_config.TextColumn(_OWN_LABELS.get(name, name), width=560 if name == "input" else None)
        for name in case_columns(settings)
    }
    for name, field in settings.output.items():
        if field.type in ("choice", "boolean"):
            columns[name] = st.column_config.SelectboxColumn(name, options=field.choices or (YES, NO))
    return columns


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
            _table(shown, settings)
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
