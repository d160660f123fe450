"""Where a screen opens. Streamlit keeps the scroll position from one screen to the next, and has no call to move it."""

import streamlit as st

from core.records.base import digest
from pages.parts import widgets

MARKED_ROW = "marked"
"""The key of the row that `to_marked_row` brings into sight."""

# Each of these opens something in place of a screen's list. The rest of an address only picks among what is shown.
_INNER_SCREENS = ("id", "run", "editing", "adding", "article", "new", "upload", "chat")


def open_at_top(screen: str, agent_id: str) -> None:
    shown = digest([screen, agent_id, *map(st.query_params.get, _INNER_SCREENS)])
    if st.session_state.get("returning_to") != screen:
        st.session_state.pop("returning_to", None)
    # The browser decides, because it may run the same script again.
    widgets.run_script(
        f"if (window.shownScreen !== '{shown}') document.querySelector('.stMain')?.scrollTo(0, 0);"
        f"window.shownScreen = '{shown}'"
    )


def expect_return(screen: str) -> None:
    """To that screen's list. A visit to another screen calls it off."""
    st.session_state["returning_to"] = screen


def has_returned() -> bool:
    """True once."""
    return bool(st.session_state.pop("returning_to", None))


def to_marked_row() -> None:
    widgets.run_script(f"document.querySelector('.st-key-row-{MARKED_ROW}')?.scrollIntoView({{block: 'nearest'}})")
