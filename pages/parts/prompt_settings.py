"""A suite's pass mark, models and held-out share."""

from typing import TypeVar

import streamlit as st

from core.files import file_stem
from core.files.suites import write_suite_zip
from core.records.suite import SavedSuite
from core.workspace import Actor, suites
from pages.parts import uploads, widgets
from pages.parts.conflicts import as_opened

T = TypeVar("T")

_DELETING = (
    "It leaves the list for good, and can no longer be opened or run. "
    "Nothing is erased: its prompts, cases and past results stay stored in the workspace."
)


def draw(actor: Actor, suite: SavedSuite) -> None:
    _form(actor, as_opened("save-suite", suite))
    with st.container(horizontal=True):
        uploads.download(
            "Download as a folder, held-out cases included",
            lambda: write_suite_zip(suites.export(actor, suite.id)),
            f"{file_stem(suite.name)}.zip",
            in_menu=False,
        )
        delete = st.button("Delete this suite", icon=":material/delete:")

    def delete_it() -> str:
        suites.delete(actor, suite.id)
        st.query_params.clear()
        return f'Deleted "{suite.name}".'

    if delete:
        widgets.confirm(f'Delete "{suite.name}"?', _DELETING, "Delete", delete_it)


def _form(actor: Actor, suite: SavedSuite) -> None:
    settings, problems = suite.settings, widgets.Problems()
    with st.form(f"settings-{suite.id}", width=620):
        name = st.text_input("Name", settings.name)
        problems.beside("name")
        with st.container(horizontal=True):
            pass_mark = _share("Pass mark, %", settings.pass_mark, "The last version must be right this often.")
            holdout = _share(
                "Held-out share, %",
                settings.holdout,
                "These cases are hidden, and run only when you validate a version. 20% is usual.",
            )
        models = st.multiselect(
            "Models",
            settings.models,
            settings.models,
            accept_new_options=True,
            placeholder="The workspace's model. Type a name to use another.",
        )
        problems.beside("models")
        shown = "" if settings.temperature is None else f"{settings.temperature:g}"
        temperature = st.text_input("Temperature, from 0 to 2", shown, placeholder="The model's own")
        problems.beside("temperature")
        save = st.form_submit_button("Save", type="primary", key="save-suite")
    if save:
        edited = {"name": name, "pass_mark": pass_mark, "holdout": holdout, "models": models}
        with problems.shown():
            suites.save_settings(
                actor, suite.id, settings, edited | {"temperature": temperature.replace(",", ".").strip() or None}
            )
            widgets.done("Saved.")


def _share(label: str, share: float, hint: str) -> float:
    return round(st.number_input(label, 0.0, 100.0, share * 100, 5.0, "%g", help=hint) / 100, 9)
