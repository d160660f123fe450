"""Two people changed the same thing."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar, cast

import streamlit as st

from core.records.errors import Overtaken
from pages.parts import text

T = TypeVar("T")


def choice(cause: str, theirs: str | None, mine: str, key: str) -> Literal["mine", "theirs"] | None:
    """Draw it in place of Save until one is chosen, so that no ordinary click overwrites a colleague.

    `theirs` is None if they deleted it.
    """
    st.error(text.md(cause), icon=":material/group:")
    if theirs is not None:
        st.caption("Keeping yours would change theirs like this:")
        text.diff(theirs, mine)
    with st.container(horizontal=True):
        keep_mine = st.button("Keep mine", key=f"{key}-keep-mine")
        keep_theirs = st.button("Keep theirs" if theirs is not None else "Leave it deleted", key=f"{key}-keep-theirs")
    return "mine" if keep_mine else "theirs" if keep_theirs else None


def keeps_mine(
    conflict: Overtaken, in_words: Callable[[Any], str], mine: str, key: str, leave: Callable[[], None]
) -> bool:
    """`choice`, for a form that closes when theirs is kept."""
    chosen = choice(str(conflict), conflict.theirs and in_words(conflict.theirs), mine, key)
    if chosen == "theirs":
        leave()
        st.rerun()
    return chosen == "mine"


def as_opened(submit_key: str, current: T) -> T:
    """What a form was filled from. While it is being submitted, that is not what is stored by now."""
    if not st.session_state.get(submit_key):
        st.session_state[f"{submit_key}-opened"] = current
    return cast(T, st.session_state[f"{submit_key}-opened"])
