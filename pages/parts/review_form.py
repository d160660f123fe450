"""Agreeing with a verdict or overriding it, and showing who did."""

from collections.abc import Callable, Sequence

import streamlit as st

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
    *,
    by_keyboard: bool = False,
    then: Callable[[str], None] = lambda result_id: None,
) -> None:
    # Keyed by result, so that a late key press cannot land on the next chat.
    key = f"review-{result.id}"

    def save(verdict: str | None) -> None:
        with widgets.refusals_shown():
            reviews.give(actor, result.id, Opinion.parse({"verdict": verdict, "note": st.session_state.get(key, "")}))
            then(result.id)

    other = "fail" if outcome.verdict == "pass" else "pass"
    # Under a verdict that a person has changed, "Agree" alone would not say with whom.
    agree = f"Restore {VERDICT_LABELS[outcome.verdict]}" if result.overridden else "Agree"
    answers = [(agree, "A", outcome.verdict), (f"Override to {other.capitalize()}", "O", other)]
    with (
        st.form(f"{key}-form", clear_on_submit=True, enter_to_submit=False, border=False),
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


def given(newest_first: Sequence[Review]) -> None:
    if not newest_first:
        return
    latest, *earlier = newest_first
    st.info(md(_said(latest)), icon=":material/rate_review:")
    if earlier:
        with st.expander("Earlier reviews"):
            for review in earlier:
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
