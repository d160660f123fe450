"""The reasons for a verdict."""

from collections.abc import Sequence

import streamlit as st

from core.records.outcome import Check
from pages.parts.text import md

# In the order in which they are shown.
_BADGES = {
    False: ":red-badge[:material/close: Not met]",
    None: ":orange-badge[Unknown]",
    True: ":green-badge[:material/check: Met]",
}


def draw(checks: Sequence[Check]) -> None:
    for check in sorted(checks, key=lambda check: list(_BADGES).index(check.met)):
        where = f" (message {', '.join(map(str, check.evidence))})" if check.evidence else ""
        with st.container(gap=None):
            st.markdown(f"{_BADGES[check.met]} **{md(check.label)}**")
            st.caption(md(check.reason + where))
