"""The versions of a suite's prompt, and what changed between them."""

import streamlit as st

from core.records.suite import SavedSuite
from core.workspace import Actor, suites
from pages.parts import text, widgets
from pages.parts.text import md


def draw(actor: Actor, suite: SavedSuite) -> None:
    names = list(reversed(suite.settings.versions))
    left, right = st.columns(2, gap="medium")
    with left:
        name = st.selectbox("Version", names)
        if actor.person.can("editor"):
            _editor(actor, suite, name)
        else:
            with st.container(border=True):
                text.plain(suite.settings.versions[name])
    with right:
        # The version just before comes first.
        others = [*names[names.index(name) + 1 :], *names[: names.index(name)]]
        if not others:
            st.caption("Save a second version to see what changed, and to compare the two in one run.")
            return
        other = st.selectbox("Changes from", others)
        text.diff(suite.settings.versions[other], suite.settings.versions[name])


def _editor(actor: Actor, suite: SavedSuite, name: str) -> None:
    problems, saved = widgets.Problems(), suite.settings.versions[name]
    key = f"prompt-{suite.id}-{hash(saved)}"
    typed = st.text_area("Prompt", saved, 340, key=key, label_visibility="collapsed", persist_state="session")
    problems.beside("versions")
    with st.container(horizontal=True):
        save = st.button("Save as a new version", type="primary")
        remove = len(suite.settings.versions) > 1 and st.button(md(f"Remove {name}"))
    st.caption(md("Each case's input is sent after the prompt. To place it yourself, write {input}."))

    def remove_it() -> str:
        suites.remove_version(actor, suite.id, name)
        return f"Removed {name}."

    if save:
        with problems.shown():
            added = suites.add_version(actor, suite.id, typed)
            del st.session_state[key]
            widgets.done(f"Saved as {added}. Run the suite to see how it does.")
    if remove:
        widgets.confirm(f"Remove {name}?", "Its past results are kept.", "Remove", remove_it)
