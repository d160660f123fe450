"""Showing which personal details will be replaced, for the editor to correct."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import streamlit as st

from core.authoring.personal import KIND_LABELS, Replacement, Replacer, find_replacements
from core.records.base import Json, digest
from core.records.text import counted

_ROWS_IN_SIGHT, _ROW_HEIGHT = 7, 35
_MISSES = (
    "Read the result before you go on. Unusual names, towns or houses on their own, passwords, "
    "and details such as health or an employer are often missed."
)


@dataclass
class _Review:
    """Kept in this tab's memory only, and never stored."""

    texts: list[str]
    basis: str = ""
    found: list[Replacement] = field(default_factory=list)
    rows: list[Json] = field(default_factory=list)
    corrected: dict[str, Json] = field(default_factory=dict)
    """The cells that were changed, by original, so that they outlast an addition."""


def review(texts: Sequence[str], key: str, speakers: Sequence[str] = ()) -> Replacer:
    """One mapping for all of `texts`. Store and send only what the returned function makes of them."""
    state: _Review | None = st.session_state.get(f"{key}-review")
    # What is safe to keep in one chat may not be in the next. Additions stay, because they only hide more.
    if state is None or state.texts != list(texts):
        state = st.session_state[f"{key}-review"] = _Review(list(texts))
    table = st.container()
    also = st.multiselect(
        "Also replace",
        [],
        key=f"{key}-also",
        accept_new_options=True,
        placeholder="Type anything that was missed, then press Enter",
    )
    st.caption(_MISSES)
    if state.basis != (basis := digest([list(texts), list(speakers), also])):
        with table, st.spinner("Looking for personal details…"):
            state.basis, state.found = basis, find_replacements(texts, speakers, also)
        state.rows = [_row(found) | state.corrected.get(found.original, {}) for found in state.found]
    with table:
        rows = _table(state.rows, f"{key}-{basis}")
    for found, row in zip(state.found, rows, strict=True):
        state.corrected[found.original] = dict(row.items() - _row(found).items())
    return Replacer(
        found.but(stand_in=(row["Stand-in"] or "").strip() or found.stand_in)
        for found, row in zip(state.found, rows, strict=True)
        if row["Replace"]
    )


def forget(key: str) -> None:
    """Drops the originals from memory, once they have been replaced."""
    st.session_state.pop(f"{key}-review", None)


def _row(found: Replacement) -> Json:
    return {"Replace": True, "Found": found.original, "Stand-in": found.stand_in, "Kind": KIND_LABELS[found.kind]}


def _table(rows: list[Json], key: str) -> list[Json]:
    if not rows:
        st.markdown("No personal details were found.")
        return []
    st.markdown(
        f"**{counted(len(rows), 'personal detail')} found.** "
        "Untick one to keep it; double-click a stand-in to change it."
    )
    height = min(len(rows) + 1, _ROWS_IN_SIGHT) * _ROW_HEIGHT + 3
    return st.data_editor(rows, key=key, disabled=["Found", "Kind"], height=height, hide_index=True)
