"""Agreeing with a verdict or overriding it, and showing who did."""

from collections.abc import Callable, Sequence

import streamlit as st

from core.records.errors import Conflict
from core.records.outcome import VERDICT_LABELS, Outcome
from core.records.review import LONGEST_NOTE, Opinion, Review
from core.records.run import Result
from core.workspace import Actor, reviews
from pages.parts import widgets
from pages.parts.text import md, when


def draw(
    actor: Actor,
    result: Result,
    outcome: Outcome,
    shown: Sequence[Review],
    *,
    by_keyboard: bool = False,
    then: Callable[[str], None] = lambda result_id: None,
    on_conflict: Callable[[str], None] = lambda result_id: None,
) -> None:
    # Keyed by result, so that a late key press cannot land on the next chat.
    key = f"review-{result.id}"
    seen = next(iter(shown), None)

    def save(verdict: str | None) -> None:
        with widgets.refusals_shown():
            opinion = Opinion.parse({"verdict": verdict, "note": st.session_state.get(key, "")})
            try:
                reviews.give(actor, result.id, opinion, seen)
            except Conflict as error:
                st.session_state[f"conflict-{result.id}"] = str(error)
                on_conflict(result.id)
            else:
                st.session_state[key] = ""
                then(result.id)

    other = "fail" if outcome.verdict == "pass" else "pass"
    # Under a verdict that a person has changed, "Agree" alone would not say with whom.
    agree = f"Restore {VERDICT_LABELS[outcome.verdict]}" if result.overridden else "Agree"
    override = f"{'Keep' if result.overridden else 'Override to'} {other.capitalize()}"
    answers = [(agree, "A", outcome.verdict), (override, "O", other)]
    with (
        st.form(f"{key}-form", enter_to_submit=False, border=False),
        st.container(horizontal=True, vertical_alignment="center"),
    ):
        st.text_input(
            "Note",
            placeholder="Note (optional)",
            label_visibility="collapsed",
            max_chars=LONGEST_NOTE,
            key=key,
            width="stretch" if by_keyboard else 640,
        )
        for label, letter, verdict in [*answers, *[("Can't tell", "T", None)] * by_keyboard]:
            st.form_submit_button(label, shortcut=letter if by_keyboard else None, on_click=save, args=(verdict,))


def conflict(result: Result) -> None:
    """Says so, if this person's last answer met someone else's."""
    if cause := st.session_state.pop(f"conflict-{result.id}", ""):
        st.error(md(f"{cause} Read their review, and answer again if you still disagree."), icon=":material/group:")


def given(shown: Sequence[Review]) -> None:
    if not shown:
        return
    counting, *others = shown
    st.info(md(_said(counting)), icon=":material/rate_review:")
    if others:
        with st.expander("Other reviews"):
            for review in others:
                st.caption(md(_said(review)))


def _said(review: Review) -> str:
    first = VERDICT_LABELS[review.first_verdict]
    if review.verdict is None:
        did = "could not tell"
    elif review.overrides:
        did = f"changed this verdict from {first} to {VERDICT_LABELS[review.verdict]}"
    else:
        did = f"agreed with {first}"
    return f"{review.reviewer} {did}, {when(review.reviewed_at)}.\n{review.note}".strip()
