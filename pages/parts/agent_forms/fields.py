"""What the agent's forms share: a draft that remembers where it started, and fields that show their problems."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

import streamlit as st
from pydantic import JsonValue

from core.records.agent import AgentSettings, with_tool_renamed
from core.records.base import Json, new_id
from core.records.errors import Invalid, Overtaken
from core.records.inbound import read_json
from core.records.saved import SavedAgent
from core.workspace import Actor
from pages.parts import unsaved, widgets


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
    first: Json = field(default_factory=dict)
    """Each field as it was first drawn."""
    last: Json = field(default_factory=dict)
    """And as it was last typed."""
    conflict: Overtaken | None = None
    closed: bool = False
    kept_in: dict[str, "Draft"] = field(default_factory=dict, repr=False)
    """Where it waits, once changed, for its writer to come back."""

    @classmethod
    def start(cls, actor: Actor, agent: SavedAgent, form: str, **held: object) -> "Draft":
        place = f"{form}/{agent.id}"
        draft = st.session_state[place] = Draft(place, agent.id, agent.settings, held=held)
        draft.kept_in = unsaved.of(actor, Draft)
        return draft

    @classmethod
    def begun(cls, actor: Actor, agent: SavedAgent, form: str) -> "Draft | None":
        """This tab's draft, unless it is untouched and its writer has left one with changes."""
        here: Draft | None = st.session_state.get(place := f"{form}/{agent.id}")
        if here and here.closed and not here.has_work:
            here = None
        if not actor.person.can("editor"):
            return None if here and here.has_work else here
        if not (here and here.has_work) and (left := unsaved.of(actor, Draft).get(place)):
            here = st.session_state[place] = left
        return here

    @classmethod
    def of(cls, actor: Actor, agent: SavedAgent, form: str) -> "Draft":
        """The draft of a form that is always on screen. Until it is changed, it follows the saved settings."""
        draft = cls.begun(actor, agent, form)
        return draft if draft and (draft.has_work or draft.opened == agent.settings) else cls.start(actor, agent, form)

    @property
    def has_work(self) -> bool:
        return self.first != self.last

    def fields(self, actor: Actor, given: Json) -> "Fields":
        return Fields(given, self.key, not actor.person.can("editor"), draft=self)

    def note(self, name: str, first: object, now: object) -> None:
        self.first.setdefault(name, first)
        self.last[name] = now
        if self.has_work:
            self.kept_in[self.place] = self
        else:
            self._unkeep()

    def redraw(self, **held: object) -> None:
        """Draws the form anew from what it holds, not from what was typed."""
        self.key, self.held = new_id(), {**self.held, **held}
        self.note("redrawn", False, True)
        st.rerun()

    def edited(self, changes: Json) -> AgentSettings:
        # A step may have been changed since this form opened, so steps are checked on saving, as they are then.
        checked = AgentSettings.parse({**dict(self.opened), **changes, "procedures": ()})
        return checked.but(procedures=self.opened.procedures)

    def follow_rename(self, old: str, new: str) -> None:
        """For an open procedure, whose saved steps have just been given a tool's new name."""
        if item := self.held["item"]:
            self.held["item"] = with_tool_renamed(item, old, new)
        for values in (self.first, self.last):
            values.update({key: new for key, value in values.items() if key.endswith("-act-text") and value == old})

    def close(self) -> None:
        # The browser may send its fields once more, and another tab may still hold it.
        self.first, self.conflict, self.closed = dict(self.last), None, True
        self._unkeep()
        st.session_state.pop(self.place, None)

    def _unkeep(self) -> None:
        if self.kept_in.get(self.place) is self:
            del self.kept_in[self.place]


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
    draft: Draft | None = None
    """Remembers what is typed."""

    def locked_if(self, locked: bool) -> Self:
        return replace(self, locked=self.locked or locked)

    def inside(self, name: str, given: Json | None) -> "Fields":
        return replace(self, given=given or {}, key=f"{self.key}-{name}", path=f"{self.path}{name}.", typed={})

    def line(self, name: str, label: str, example: str = "", hint: str | None = None) -> str:
        self.show(name, self.given.get(name) or "")
        return str(self._keep(name, st.text_input(label, placeholder=example, **self._common(name, hint))))

    def lines(self, name: str, label: str, example: str = "", hint: str | None = None, height: int = 100) -> None:
        given = self.given.get(name) or ""
        self.show(name, given if isinstance(given, str) else "\n".join(given))
        self._keep(name, st.text_area(label, height=height, placeholder=example, **self._common(name, hint)))

    def headers(self) -> None:
        hint = "One a line. In place of a key, write `${NAME}` and save the key as a secret in Settings."
        shown = replace(self, given={"headers": self.given.get("headers") or None})
        shown.pairs("headers", "Headers", "Authorization: Bearer ${SHOP_TOKEN}", hint)

    def pairs(self, name: str, label: str, example: str, hint: str) -> None:
        """Typed as text; read it back with `read_pairs`."""
        replace(self, given={name: as_pairs(self.given.get(name))}).lines(name, label, example, hint, 122)

    def number(self, name: str, label: str, example: str, hint: str | None = None, **limits: Any) -> None:
        # With None as the starting value, the field can be emptied again.
        self.show(name, self.given.get(name))
        self._keep(name, st.number_input(label, value=None, placeholder=example, **limits, **self._common(name, hint)))

    def choice(self, name: str, label: str, labels: Mapping[Any, str], hint: str | None = None) -> Any:
        options = list(labels)
        self.show(name, self.given[name] if self.given.get(name) in options else next(iter(options), None))
        return self._keep(name, st.selectbox(label, options, 0, labels.__getitem__, **self._common(name, hint)))

    def switch(self, name: str, label: str, hint: str | None = None) -> bool:
        self.show(name, bool(self.given.get(name)))
        return bool(self._keep(name, st.checkbox(label, **self._common(name, hint))))

    def show(self, name: str, given: object) -> Any:
        """What the field is about to hold. The draft decides, because another tab may have typed since."""
        key = f"{self.key}-{name}"
        if not self.draft:
            return st.session_state.setdefault(key, given)
        held = self.draft.last.setdefault(key, self.draft.first.setdefault(key, given))
        if key not in st.session_state or st.session_state[key] != held:
            st.session_state[key] = held
        return held

    def fill(self, name: str, value: object) -> None:
        if self.draft:
            self.draft.note(f"{self.key}-{name}", None, value)

    def _common(self, name: str, hint: str | None) -> Json:
        key = f"{self.key}-{name}"
        return {
            "key": key,
            "help": hint,
            "disabled": self.locked,
            # A click that leaves a field may leave the screen too, and then the form is not drawn again.
            "on_change": lambda: self.fill(name, st.session_state[key]),
        }

    def _keep(self, name: str, value: object) -> object:
        self.fill(name, value)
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
