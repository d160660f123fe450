"""The buttons under the agent's forms: Save and Discard, or the choice when someone else saved first."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

import streamlit as st

from core.records.agent import AgentSettings
from core.records.base import Json
from core.records.change import Edit
from core.records.errors import Invalid, Overtaken
from core.runs.edits import setting_text, setting_title
from core.workspace import Actor, agents, tests
from pages.parts import conflicts, draft_notices, widgets
from pages.parts.agent_forms import missing_tools
from pages.parts.agent_forms.fields import Draft

T = TypeVar("T")


def settings(actor: Actor, draft: Draft, problems: widgets.Problems, read: Callable[[], Json], label: str) -> None:
    """For a form of whole settings, which `read` returns by name."""
    if not actor.person.can("editor"):
        return

    def edited() -> AgentSettings:
        return draft.edited(read())

    mine = _last_valid(draft, edited)
    if not (draft.conflict and mine):
        if _save_pressed(draft, label):
            _attempt(
                actor, draft, problems, lambda: agents.save_settings(actor, draft.agent_id, draft.opened, edited())
            )
        return
    theirs = draft.conflict.theirs
    as_opened = {name: value for name, value in draft.opened if value != getattr(theirs, name)}
    match conflicts.choice(str(draft.conflict), _in_words(theirs, as_opened), _in_words(mine, as_opened), draft.key):
        case "mine":
            _attempt(actor, draft, problems, lambda: agents.save_settings(actor, draft.agent_id, theirs, edited()))
        case "theirs":
            rest = mine.but(**as_opened)
            said = ("Kept theirs, and saved your other changes.", "Kept theirs.")
            _attempt(
                actor, draft, problems, lambda: agents.save_settings(actor, draft.agent_id, draft.opened, rest), said
            )


def item(actor: Actor, draft: Draft, problems: widgets.Problems, read: Callable[[], Any], setting: str) -> None:
    """For the form of one action, form or procedure."""

    def store(opened: agents.Item | None) -> list[Edit]:
        edits = agents.save_item(actor, draft.agent_id, setting, opened, edited := read())
        procedure = Draft.begun(actor, agents.get(actor, draft.agent_id), "procedures")
        if opened and procedure and procedure is not draft:
            procedure.follow_rename(opened.name, edited.name)
        return edits

    def save(opened: agents.Item | None) -> None:
        _attempt(actor, draft, problems, lambda: store(opened))

    def in_words(one: agents.Item) -> str:
        return setting_text(draft.opened.but(**{setting: (one,)}), setting)

    mine = _last_valid(draft, read)
    if not (draft.conflict and mine):
        if _save_pressed(draft, f"Save {setting[:-1]}", closes=True):
            save(draft.held["item"])
    elif conflicts.keeps_mine(draft.conflict, in_words, in_words(mine), draft.key, draft.close):
        save(draft.conflict.theirs)


def _save_pressed(draft: Draft, label: str, *, closes: bool = False) -> bool:
    with st.container(horizontal=True, vertical_alignment="center"):
        save = st.button(label, type="primary", key=f"{draft.key}-save")
        cancel = (closes or draft.has_work) and st.button("Cancel", key=f"{draft.key}-cancel")
        if draft.has_work:
            st.caption("Not saved yet.")
    if cancel and draft.has_work:
        draft_notices.confirm_discarding(draft.opened.name, draft.close)
    elif cancel:
        draft.close()
        st.rerun()
    return save


def _last_valid(draft: Draft, read: Callable[[], T]) -> T | None:
    """A conflict has something to show even while a field is half corrected."""
    with suppress(Invalid):
        draft.held["valid"] = read()
    return draft.held.get("valid")


def _attempt(
    actor: Actor,
    draft: Draft,
    problems: widgets.Problems,
    save: Callable[[], list[Edit]],
    said: tuple[str, str] = ("Saved.", "Nothing had changed."),
) -> None:
    with problems.shown():
        before = tests.naming_missing_tools(actor, draft.agent_id)
        try:
            edits = save()
        except Overtaken as conflict:
            draft.conflict = conflict
            st.rerun()
        draft.close()
        widgets.done(missing_tools.added_to(said[0], actor, draft.agent_id, before) if edits else said[1])


def _in_words(settings: AgentSettings, names: Iterable[str]) -> str:
    return "\n\n".join(f"{setting_title(name).capitalize()}:\n{setting_text(settings, name)}" for name in names)
