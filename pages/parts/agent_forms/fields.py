"""What the agent's forms share: a draft that remembers where it started, and fields that show their problems."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

import streamlit as st
from pydantic import JsonValue

from core.records.agent import AgentSettings
from core.records.base import Json, new_id
from core.records.errors import Invalid
from core.records.inbound import read_json
from core.records.saved import SavedAgent
from core.workspace import Actor, agents
from pages.parts import widgets


@dataclass
class Draft:
    """Saving applies what differs from `opened`, and so keeps what others have changed meanwhile."""

    place: str
    """Its key in the session."""
    agent_id: str
    opened: AgentSettings
    key: str = field(default_factory=new_id)
    held: Json = field(default_factory=dict)
    """Whatever else its form must remember."""

    @classmethod
    def start(cls, place: str, agent: SavedAgent, **held: object) -> Self:
        draft = st.session_state[place] = cls(place, agent.id, agent.settings, held=held)
        return draft

    @classmethod
    def of(cls, agent: SavedAgent, form: str) -> "Draft":
        """The draft of a form that is always on screen. It starts afresh once its fields have left the screen."""
        draft: Draft | None = st.session_state.get(place := f"{form}/{agent.id}")
        on_screen = draft and any(str(key).startswith(draft.key) for key in st.session_state)
        return draft if draft and (on_screen or draft.held.pop("redrawn", False)) else cls.start(place, agent)

    def redraw(self, **held: object) -> None:
        """Draws the form anew from what it holds, not from what was typed."""
        self.key, self.held = new_id(), {**self.held, **held, "redrawn": True}
        st.rerun()

    def edited(self, changes: Json) -> AgentSettings:
        return AgentSettings.parse({**dict(self.opened), **changes})

    def save(self, actor: Actor, changes: Json) -> None:
        edits = agents.save_settings(actor, self.agent_id, self.opened, self.edited(changes))
        self.close()
        widgets.done("Saved." if edits else "Nothing had changed.")

    def save_button(self, actor: Actor, fields: "Fields", changes: Json, label: str) -> None:
        if not fields.locked and st.button(label, type="primary", key=f"{self.key}-save"):
            with fields.problems.shown():
                self.save(actor, changes)

    def close(self) -> None:
        del st.session_state[self.place]


@dataclass(frozen=True)
class Fields:
    """Draws one field at a time, and gathers what was typed. Labels and hints are Markdown."""

    given: Json
    key: str
    locked: bool = False
    path: str = ""
    """What the names of its fields start with, in a refusal."""
    problems: widgets.Problems = field(default_factory=widgets.Problems)
    typed: Json = field(default_factory=dict)

    def locked_if(self, locked: bool) -> Self:
        return replace(self, locked=self.locked or locked)

    def inside(self, name: str, given: Json | None) -> "Fields":
        return Fields(given or {}, f"{self.key}-{name}", self.locked, f"{self.path}{name}.", self.problems)

    def line(self, name: str, label: str, example: str = "", hint: str | None = None) -> str:
        # Through the session, so that other controls may fill it in too.
        st.session_state.setdefault(f"{self.key}-{name}", self.given.get(name) or "")
        return str(self._keep(name, st.text_input(label, placeholder=example, **self._common(name, hint))))

    def lines(self, name: str, label: str, example: str = "", hint: str | None = None, height: int = 100) -> None:
        given = self.given.get(name) or ""
        shown = given if isinstance(given, str) else "\n".join(given)
        self._keep(name, st.text_area(label, shown, height, placeholder=example, **self._common(name, hint)))

    def headers(self) -> None:
        hint = "One a line. In place of a key, write `${NAME}` and save the key as a secret in Settings."
        shown = replace(self, given={"headers": self.given.get("headers") or None})
        shown.pairs("headers", "Headers", "Authorization: Bearer ${SHOP_TOKEN}", hint)

    def pairs(self, name: str, label: str, example: str, hint: str) -> None:
        """Typed as text; read it back with `read_pairs`."""
        replace(self, given={name: as_pairs(self.given.get(name))}).lines(name, label, example, hint, 122)

    def number(self, name: str, label: str, example: str, hint: str | None = None, **limits: Any) -> None:
        # With None as the starting value, the field can be emptied again.
        st.session_state.setdefault(f"{self.key}-{name}", self.given.get(name))
        self._keep(name, st.number_input(label, value=None, placeholder=example, **limits, **self._common(name, hint)))

    def choice(self, name: str, label: str, labels: Mapping[Any, str], hint: str | None = None) -> Any:
        options = list(labels)
        index = options.index(self.given[name]) if self.given.get(name) in options else 0
        return self._keep(name, st.selectbox(label, options, index, labels.__getitem__, **self._common(name, hint)))

    def switch(self, name: str, label: str, hint: str | None = None) -> bool:
        return bool(self._keep(name, st.checkbox(label, bool(self.given.get(name)), **self._common(name, hint))))

    def _common(self, name: str, hint: str | None) -> Json:
        return {"key": f"{self.key}-{name}", "help": hint, "disabled": self.locked}

    def _keep(self, name: str, value: object) -> object:
        self.typed[name] = value
        self.problems.beside(self.path + name)
        return value


def as_pairs(value: JsonValue) -> str:
    """One "name: value" a line, or JSON for what those cannot hold."""
    if value is None:
        return ""
    if isinstance(value, dict):
        lines = "\n".join(f"{name}: {item}" for name, item in value.items())
        with suppress(Invalid):
            if read_pairs(lines, "") == value:
                return lines
    return json.dumps(value, ensure_ascii=False, indent=2)


def read_pairs(text: str, field_name: str) -> JsonValue:
    if text.lstrip().startswith(("{", "[", '"')):
        try:
            value: JsonValue = read_json(text)
        except ValueError:
            raise Invalid(fields={field_name: "This JSON cannot be read. Check its quotes and commas."}) from None
        return value
    lines = [line.partition(":") for line in text.splitlines() if line.strip()]
    if not all(colon for _, colon, _ in lines):
        raise Invalid(fields={field_name: 'Write one "name: value" a line.'})
    return {name.strip(): item.strip() for name, _, item in lines} or None
