"""The versions of a suite's prompt, and what changed between them."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.records.base import digest
from core.records.suite import SavedSuite
from core.workspace import Actor, suites
from pages.parts import conflicts, text, widgets
from pages.parts.text import md


def draw(actor: Actor, suite: SavedSuite) -> None:
    opened, edited = _as_opened(suite)
    versions = suite.settings.versions | edited
    names, key = list(reversed(versions)), f"version-{suite.id}-{digest(opened)}"
    left, right = st.columns(2, gap="medium")
    with left:
        name = st.selectbox("Version", names, key=key, persist_state="session")
        if actor.person.can("editor"):
            _editor(actor, suite, name, versions[name], opened, right)
        else:
            with st.container(border=True):
                text.plain(versions[name])
    with right:
        # The version just before comes first.
        others = [*names[names.index(name) + 1 :], *names[: names.index(name)]]
        if not others:
            st.caption("Save a second version to see what changed, and to compare the two in one run.")
            return
        other = st.selectbox("Changes from", others, key=f"{key}-{name}")
        text.diff(versions[other], versions[name])


def _as_opened(suite: SavedSuite) -> tuple[dict[str, str], dict[str, str]]:
    """The versions as they were when typing began, and those of them that have been typed in."""
    kept = f"versions-{suite.id}"
    opened: dict[str, str] = st.session_state.get(kept, {})
    edited = {name: saved for name, saved in opened.items() if st.session_state.get(_box(suite, saved), saved) != saved}
    if not edited:
        opened = st.session_state[kept] = suite.settings.versions
    return opened, edited


def _box(suite: SavedSuite, saved: str) -> str:
    return f"prompt-{suite.id}-{digest(saved)}"


def _editor(
    actor: Actor, suite: SavedSuite, name: str, saved: str, opened: dict[str, str], beside: DeltaGenerator
) -> None:
    problems, key, versions = widgets.Problems(), _box(suite, saved), suite.settings.versions
    typed = st.text_area("Prompt", saved, 340, key=key, label_visibility="collapsed", persist_state="session")
    problems.beside("versions")

    def close(said: str) -> None:
        del st.session_state[key], st.session_state[f"versions-{suite.id}"]
        widgets.done(said)

    def remove_it() -> str:
        suites.remove_version(actor, suite.id, name)
        return f"Removed {name}."

    if typed != saved and (theirs := suites.version_since(actor, suite.id, opened)):
        cause = f"Someone else saved {theirs} while you were typing. Keeping yours adds it as a newer version."
        # Under so tall a box, it would be out of sight.
        with beside:
            chosen = conflicts.choice(cause, versions.get(theirs, ""), typed, key)
        if chosen == "theirs":
            close(f"Kept {theirs}.")
        save = chosen == "mine"
    else:
        with st.container(horizontal=True):
            save = st.button("Save as a new version", type="primary")
            if name in versions and len(versions) > 1 and st.button(md(f"Remove {name}")):
                widgets.confirm(f"Remove {name}?", "Its past results are kept.", "Remove", remove_it)
        st.caption(md("Each case's input is sent after the prompt. To place it yourself, write {input}."))
    if save:
        with problems.shown():
            close(f"Saved as {suites.add_version(actor, suite.id, typed)}. Run the suite to see how it does.")
