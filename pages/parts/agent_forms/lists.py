"""A list of actions, forms or procedures, each of which opens in place."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from core.records.base import Json, Record, new_id
from core.records.saved import SavedAgent
from core.workspace import Actor, agents
from pages.parts import widgets
from pages.parts.agent_forms.fields import Draft, Fields
from pages.parts.text import md


@dataclass(frozen=True)
class Part:
    setting: str
    noun: str
    about: str
    summary: Callable[[Any], str]
    form: Callable[[Actor, Draft, Fields], Callable[[], Record]]
    """Draws the fields, and returns the way to read them."""


def draw(actor: Actor, agent: SavedAgent, part: Part) -> None:
    place, can_edit = f"{part.setting}/{agent.id}", actor.person.can("editor")
    st.caption(part.about)
    if draft := st.session_state.get(place):
        # A tool that was added while this form was open can be used in it.
        draft.opened = agent.settings.but(**{part.setting: getattr(draft.opened, part.setting)})
        with st.container(border=True):
            _editor(actor, draft, part, can_edit)
        return
    for index, item in enumerate(getattr(agent.settings, part.setting)):
        with widgets.row(f"{part.setting}-{index}"):
            st.markdown(f"**{md(item.name)}** &nbsp; :gray[{md(part.summary(item))}]", width="stretch")
            if st.button("Edit" if can_edit else "View", key=f"open-{place}-{item.name}"):
                Draft.start(place, agent, index=index, given=item.as_json())
                st.rerun()
            if can_edit and st.button("Remove", key=f"remove-{place}-{item.name}"):
                remove = partial(_remove, actor, agent, part, item)
                widgets.confirm(f"Remove {item.name}?", "You can bring it back from Versions.", "Remove", remove)
    if can_edit and st.button(f"Add {part.noun}", icon=":material/add:"):
        Draft.start(place, agent, index=len(getattr(agent.settings, part.setting)), given={})
        st.rerun()


def _editor(actor: Actor, draft: Draft, part: Part, can_edit: bool) -> None:
    fields = Fields(draft.held["given"], draft.key, not can_edit)
    read = part.form(actor, draft, fields)
    buttons = st.container(horizontal=True)
    if can_edit and buttons.button(f"Save {part.setting[:-1]}", type="primary"):
        with fields.problems.shown():
            items, index = getattr(draft.opened, part.setting), draft.held["index"]
            draft.save(actor, {part.setting: [*items[:index], read(), *items[index + 1 :]]})
    if buttons.button("Cancel" if can_edit else "Close", key=f"{draft.key}-cancel"):
        draft.close()
        st.rerun()


def _remove(actor: Actor, agent: SavedAgent, part: Part, item: Any) -> str:
    kept = tuple(other for other in getattr(agent.settings, part.setting) if other != item)
    agents.save_settings(actor, agent.id, agent.settings, agent.settings.but(**{part.setting: kept}))
    return f"Removed {item.name}."


class Rows:
    """Rows within a form. Each has an id of its own, so what was typed follows it when others come and go."""

    def __init__(self, draft: Draft, fields: Fields, given: list[Json]) -> None:
        self._rows: dict[str, Json] = draft.held.setdefault("rows", {new_id(): row for row in given})
        self._draft = draft
        self._fields = fields
        self.ids = list(self._rows)

    def __iter__(self) -> Iterator[tuple[str, Fields]]:
        return ((row_id, self._fields.inside(row_id, self._rows[row_id])) for row_id in self.ids)

    def add_button(self, label: str, row: Json) -> None:
        if not self._fields.locked:
            st.button(label, icon=":material/add:", on_click=self._rows.__setitem__, args=(new_id(), row))

    def remove_button(self, row_id: str) -> None:
        self._button(row_id, "delete", "Remove this row", lambda: self._rows.pop(row_id, None))

    def up_button(self, row_id: str) -> None:
        def move() -> None:
            order, at = list(self._rows), list(self._rows).index(row_id)
            order.insert(max(at - 1, 0), order.pop(at))
            self._draft.held["rows"] = {each: self._rows[each] for each in order}

        self._button(row_id, "arrow_upward", "Move up", move)

    def _button(self, row_id: str, icon: str, hint: str, act: Callable[[], object]) -> None:
        def on_click() -> None:
            act()

        if not self._fields.locked:
            st.button(f":material/{icon}:", f"{icon}-{row_id}", hint, on_click, type="tertiary")
