"""Small things that every screen does the same way."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.records.errors import Invalid, RehearsalError
from core.records.outcome import VERDICT_LABELS, Verdict
from core.runs.report import Tone
from pages.parts.text import md

T = TypeVar("T")

ROWS_A_PAGE = 25
_VERDICT_LOOKS = {"pass": ("green", "check"), "fail": ("red", "close"), "error": ("orange", "warning")}


def heading(title: str, about: str = "") -> DeltaGenerator:
    """The top of a screen. Returns the place, on its right, for the screen's main buttons."""
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.title(md(title), anchor=False)
            if about:
                st.caption(md(about))
        return st.container(horizontal=True, width="content", vertical_alignment="center")


def verdict_badge(verdict: Verdict) -> str:
    """Markdown. An icon and a word, so that nothing rests on colour alone."""
    colour, icon = _VERDICT_LOOKS[verdict]
    return f":{colour}-badge[:material/{icon}: {VERDICT_LABELS[verdict]}]"


def toned(tone: Tone, sentence: str) -> None:
    show, icon = {"good": (st.success, "check_circle"), "unsure": (st.warning, "warning"), "bad": (st.error, "cancel")}[
        tone
    ]
    show(md(sentence), icon=f":material/{icon}:")


def empty(title: str, next_step: str) -> DeltaGenerator:
    """An empty screen says what to do next. Returns the place for the button that does it."""
    with st.container(border=True):
        st.subheader(md(title), anchor=False)
        st.markdown(md(next_step))
        return st.container(horizontal=True)


def row(key: str) -> DeltaGenerator:
    """One line of a list."""
    return st.container(key=f"row-{key}", horizontal=True, vertical_alignment="center", wrap=False)


def one_page_of(items: Sequence[T], key: str, size: int = ROWS_A_PAGE, turn_to: T | None = None) -> Sequence[T]:
    """Draws a page picker when one is needed."""
    pages = ceil(len(items) / size)
    if turn_to is not None and pages > 1:
        st.session_state[f"{key}-of-{pages}"] = items.index(turn_to) // size + 1
    page = st.pagination(pages, key=f"{key}-of-{pages}") if pages > 1 else 1
    return items[(page - 1) * size : page * size]


class Problems:
    """Puts each cause of a refusal beside its field.

    Call `beside(field)` after drawing each field, then save inside `with problems.shown():`.
    """

    def __init__(self) -> None:
        self._slots: dict[str, DeltaGenerator] = {}

    def beside(self, field: str) -> None:
        self._slots[field] = st.empty()

    @contextmanager
    def shown(self) -> Iterator[None]:
        try:
            yield
        except RehearsalError as error:
            causes = error.fields if isinstance(error, Invalid) else {}
            placed = {field: self._slots.get(field) or self._slots.get(field.partition(".")[0]) for field in causes}
            for field, slot in placed.items():
                if slot:
                    slot.markdown(f":red[:material/error: {md(' '.join(causes[field].split()))}]")
            all_placed = placed and all(placed.values())
            st.error(
                "Correct what is marked above, then try again." if all_placed else md(str(error)),
                icon=":material/error:",
            )


@contextmanager
def refusals_shown() -> Iterator[None]:
    """Shows why an operation was refused, and goes on drawing the screen."""
    with Problems().shown():
        yield


def done(message: str) -> None:
    """Draws the screen again, and says what has just happened."""
    say_next(message)
    st.rerun()


def say_next(message: str) -> None:
    """Shows a short message on whichever screen is drawn next."""
    st.session_state["said"] = message


def show_said() -> None:
    if message := st.session_state.pop("said", None):
        st.toast(md(message))


def confirm(question: str, consequence: str, button: str, act: Callable[[], str]) -> None:
    """Opens a dialog. `act` does it, and returns what to say."""

    @st.dialog(md(question))
    def ask() -> None:
        st.markdown(md(consequence))
        with st.container(horizontal=True):
            agreed = st.button(button, type="primary", key="confirm-yes")
            if st.button("Cancel", key="confirm-no"):
                st.rerun()
        if agreed:
            with refusals_shown():
                done(act())

    ask()


def run_script(script: str) -> None:
    """In the browser. It is not escaped, so it must hold no user's text."""
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
