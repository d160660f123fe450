"""Where someone is in the list of tests, so that a form or a copy does not lose their place."""

from dataclasses import dataclass, field

import streamlit as st

from core.records.saved import SavedAgent, SavedTest
from pages.parts import scrolling


@dataclass
class Place:
    """By test id."""

    marked: str = ""
    """Last edited or added."""
    added: str = ""
    """It comes first, so that it is in sight, with its Run button."""
    last_saved: str | None = None
    copies: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The tests that each copy descends from, oldest first."""

    def mark(self, test_id: str) -> None:
        self.marked = test_id
        scrolling.expect_return("tests")

    def add(self, test_id: str) -> None:
        self.added = test_id
        self.mark(test_id)

    def add_copy(self, test_id: str, original_id: str) -> None:
        self.copies[test_id] = self._lineage(original_id)
        self.mark(test_id)

    def order(self, saved: SavedTest) -> tuple[bool, tuple[str, ...]]:
        """Ids sort by time, so a copy comes just after its original."""
        lineage = self._lineage(saved.id)
        return lineage[0] != self.added, lineage

    def _lineage(self, test_id: str) -> tuple[str, ...]:
        return (*self.copies.get(test_id, ()), test_id)

    def follow(self, just_saved: str | None) -> None:
        # An edited test was marked when its form opened.
        if just_saved and just_saved not in (self.last_saved, self.marked):
            self.add(just_saved)
        self.last_saved = just_saved


def of(agent: SavedAgent) -> Place:
    place: Place = st.session_state.setdefault(f"place-in-tests-{agent.id}", Place())
    return place
