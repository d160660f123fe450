"""The grid of cases. What is typed stays in this tab's memory until it is saved or discarded."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import streamlit as st

from core.files.case_grid import CaseGrid, Cells
from core.files.cases import case_columns, cells_of, grid_changes
from core.records.base import new_id
from core.records.suite import NO, YES, Case, SavedSuite, SuiteSettings
from core.records.suite_run import fields_in_words
from core.records.text import counted
from core.workspace import Actor, suites
from pages.parts import conflicts, widgets
from pages.parts.text import md

_OWN_LABELS = {"input": "Input", "must_say": "Must say", "must_not_say": "Must not say"}
_CHOICES_LISTED = 20
_HOLD_KEYS = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


@dataclass
class _Typing:
    grid: CaseGrid
    revision: int
    filled: Sequence[Cells] = ()
    """What the widget was given. It holds its edits only while that stays the same."""
    key: str = field(default_factory=new_id)

    def __post_init__(self) -> None:
        self.filled = self.grid.rows or [self._blank]

    def take_edits(self) -> None:
        """A callback, so that it also hears an edit that arrives together with a click on another tab."""
        edits = st.session_state[self.key]
        deleted, blank = set(edits["deleted_rows"]), self._blank
        rows = [row | edits["edited_rows"].get(at, {}) for at, row in enumerate(self.filled) if at not in deleted]
        typed = [{name: row.get(name) or "" for name in blank} for row in (*rows, *edits["added_rows"])]
        self.grid = replace(self.grid, rows=typed)

    @property
    def _blank(self) -> Cells:
        return dict.fromkeys(case_columns(self.grid.settings), "")


def table(cases: Sequence[Case], settings: SuiteSettings) -> None:
    st.dataframe([cells_of(case, settings) for case in cases], column_config=_columns(settings), hide_index=True)


def draw(actor: Actor, suite: SavedSuite, cases: Sequence[Case]) -> None:
    kept = f"cases-{suite.id}"
    typing: _Typing | None = st.session_state.get(kept)
    # Streamlit forgets the edits of a grid that has been out of sight, so they go into a new one.
    if typing is None or typing.revision != suite.revision or typing.key not in st.session_state:
        grid = typing.grid.following(cases, suite.settings) if typing else CaseGrid.of(cases, suite.settings)
        typing = st.session_state[kept] = _Typing(grid, suite.revision)
    widgets.run_script(_HOLD_KEYS)
    _list_choices(suite.settings)
    # In no form, which would hold the edits back, and no fragment, which would swallow a click on a tab.
    st.container(key="cases-grid").data_editor(
        typing.filled,
        key=typing.key,
        num_rows="dynamic",
        column_config=_columns(suite.settings),
        placeholder="",
        on_change=typing.take_edits,
    )
    grid = typing.grid
    if collisions := grid.collisions(cases):
        cause = f"A colleague or an upload has changed {counted(len(collisions), 'case')} that you changed here too."
        theirs, mine = ("\n\n".join(map(fields_in_words, filter(None, side))) for side in zip(*collisions, strict=True))
        if chosen := conflicts.choice(cause, theirs or None, mine, kept):
            st.session_state[kept] = _Typing(grid.settled(cases, keep_mine=chosen == "mine"), suite.revision)
            st.rerun()
    else:
        _saving(actor, suite, grid, kept)


def _saving(actor: Actor, suite: SavedSuite, grid: CaseGrid, kept: str) -> None:
    def discard() -> str:
        st.session_state.pop(kept, None)
        return "Discarded."

    with st.container(horizontal=True, vertical_alignment="center"):
        save = st.button("Save cases", type="primary")
        if grid.has_work and st.button("Discard changes", type="tertiary"):
            widgets.confirm("Discard your changes?", "The saved cases stay as they are.", "Discard them", discard)
        if grid.has_work:
            st.caption("Your changes are not saved yet, so a run would not use them.")
    if save:
        with widgets.refusals_shown():
            said = suites.save_cases(actor, suite.id, *grid_changes(grid.opened, grid.rows, grid.settings))
            discard()
            widgets.done(said)


def _columns(settings: SuiteSettings) -> dict[str, Any]:
    """All text, read on saving as an upload is. A list cell takes the first near match, and drops what is pasted."""
    hints = {name: md(", ".join(choices)) for name, choices in _choices(settings).items()}
    return {
        name: st.column_config.TextColumn(
            _OWN_LABELS.get(name, name), width=560 if name == "input" else None, help=hints.get(name)
        )
        for name in case_columns(settings)
    }


def _list_choices(settings: SuiteSettings) -> None:
    lines = []
    for name, choices in _choices(settings).items():
        more = len(choices[_CHOICES_LISTED:])
        rest = f" and {more:,} more. Point at the column's header to see them all." * bool(more)
        lines.append(f"Choices for **{md(name)}**: {md(', '.join(choices[:_CHOICES_LISTED]) + rest)}")
    if lines:
        st.caption("  \n".join(lines))


def _choices(settings: SuiteSettings) -> dict[str, Sequence[str]]:
    fields = settings.output.items()
    return {name: output.choices or (YES, NO) for name, output in fields if output.type in ("choice", "boolean")}
