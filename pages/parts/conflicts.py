"""Two people changed the same thing."""

from typing import Literal

import streamlit as st

from pages.parts import text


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
