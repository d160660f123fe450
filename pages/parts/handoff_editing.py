"""A form over something that a colleague may change meanwhile."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import streamlit as st

from core.records.base import digest, new_id
from core.records.errors import Conflict
from pages.parts import conflicts

T = TypeVar("T")


@dataclass
class Editing(Generic[T]):
    name: str
    opened: T
    """What the fields were filled from. Saving is checked against it."""
    key: str = field(default_factory=new_id)
    """For the fields, so that they and `opened` can only start afresh together."""
    conflict: str = ""

    @staticmethod
    def of(name: str, stored: T) -> "Editing[T]":
        editing: Editing[T] = st.session_state.setdefault(name, Editing(name, stored))
        return editing

    def submitted(self, button: Callable[[], bool], stored: T, in_words: Callable[[T], str | None], mine: str) -> bool:
        """Draws the button, or the choice that a conflict calls for. `mine` is the form's content, in words."""
        theirs = in_words(stored)
        if stored != self.opened and mine == (in_words(self.opened) or ""):
            self._take_theirs()
        if not self.conflict:
            return button()
        # Keyed by what is shown, so that a choice cannot land on a still later edit.
        chosen = conflicts.choice(self.conflict, theirs, mine, f"{self.key}-{digest(theirs)}")
        if chosen == "theirs":
            self._take_theirs()
        if chosen:
            self.opened, self.conflict = stored, ""
        return bool(chosen)

    @contextmanager
    def saving(self) -> Iterator[None]:
        try:
            yield
        except Conflict as conflict:
            self.conflict = str(conflict)
            st.rerun()
        del st.session_state[self.name]

    def _take_theirs(self) -> None:
        del st.session_state[self.name]
        st.rerun()
