"""A list of actions, forms or procedures, each of which opens in place."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from core.records.base import Json, Record, new_id
from core.records.saved import SavedAgent
from core.workspace import Actor, agents, tests
from pages.parts import widgets
from pages.parts.agent_forms import missing_tools, saving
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
    if draft := Draft.begun(actor, agent, part.setting):
        # A tool that was added while this form was open can be used in it.
        draft.opened = agent.settings
        with st.container(border=True):
            _editor(actor, draft, part, can_edit)
        return
    for index, item in enumerate(getattr(agent.settings, part.setting)):
        with widgets.row(f"{part.setting}-{index}"):
            st.markdown(f"**{md(item.name)}** &nbsp; :gray[{md(part.summary(item))}]", width="stretch")
            if st.button("Edit" if can_edit else "View", key=f"open-{place}-{item.name}"):
                Draft.start(actor, agent, part.setting, item=item)
                st.rerun()
            if can_edit and st.button("Remove", key=f"remove-{place}-{item.name}"):
                remove = partial(_remove, actor, agent, part, item)
                widgets.confirm(f"Remove {item.name}?", "You can bring it back from Versions.", "Remove", remove)
    if can_edit and st.button(f"Add {part.noun}", icon=":material/add:"):
        Draft.start(actor, agent, part.setting, item=None)
        st.rerun()


def _editor(actor: Actor, draft: Draft, part: Part, can_edit: bool) -> None:
    item = draft.held["item"]
    fields = draft.fields(actor, item.as_json() if item else {})
    read = part.form(actor, draft, fields)
    if can_edit:
        saving.item(actor, draft, fields.problems, read, part.setting)
    elif st.button("Close", key=f"{draft.key}-close"):
        draft.close()
        st.rerun()


def _remove(actor: Actor, agent: SavedAgent, part: Part, item: agents.Item) -> str:
    before = tests.naming_missing_tools(actor, agent.id)
    agents.save_item(actor, agent.id, part.setting, item, None)
    return missing_tools.added_to(f"Removed {item.name}.", actor, agent.id, before)


class Rows:
    """Rows within a form. Each has an id of its own, so what was typed follows it when others come and go."""

    def __init__(self, draft: Draft, fields: Fields, given: list[Json]) -> None:
        self._rows: dict[str, Json] = draft.held.setdefault("rows", {new_id(): row for row in given})
        self._draft = draft
        self._fields = fields
        self.ids = list(self._rows)
        draft.note("rows", self.ids, self.ids)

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
