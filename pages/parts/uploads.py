"""Taking files from the browser, and handing files to it."""

from collections.abc import Callable, Sequence
from typing import TypeVar, cast

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.files import Upload
from core.files.limits import MAX_FILE_BYTES, MB
from pages.parts.text import md

T = TypeVar("T")

MAX_MB = MAX_FILE_BYTES // MB
_NOTICES_SHOWN = 4


def upload_of(file: UploadedFile) -> Upload:
    return Upload(file.name, file.getvalue())


def remembered(name: str, inputs: object, work: Callable[[], T]) -> T:
    """A screen is drawn again at every click. This does `work` again only when `inputs` differ."""
    kept = st.session_state.get(name)
    if kept is None or kept[0] != inputs:
        with st.spinner("Reading…"):
            kept = st.session_state[name] = (inputs, work())
    return cast(T, kept[1])


def notices(said: Sequence[str]) -> None:
    """What was passed over or altered in reading a file."""
    if said:
        st.warning("\n\n".join(map(md, said[:_NOTICES_SHOWN])), icon=":material/info:")
    if more := said[_NOTICES_SHOWN:]:
        with st.expander(f"{len(more):,} more", type="compact"):
            st.text("\n".join(more))


def download(label: str, make: Callable[[], bytes], file_name: str, *, in_menu: bool = True) -> None:
    """The file is made only when the button is pressed. Its type follows from its name."""
    st.download_button(
        label,
        make,
        file_name,
        on_click="ignore",
        type="tertiary" if in_menu else "secondary",
        icon=None if in_menu else ":material/download:",
    )


def last_shown(name: str, preview: T) -> T:
    """A click draws the screen again before it is acted on. This is the preview that was on screen at the click."""
    shown, st.session_state[name] = st.session_state.get(name, preview), preview
    return cast(T, shown)
