"""One verdict after another, a key press each."""

import streamlit as st

from core.records.saved import SavedAgent
from core.workspace import Actor, reviews, runs, tests
from pages.parts import review_checks, review_form, review_record, text, widgets
from pages.parts.screens import link
from pages.parts.text import md, when

_WHY = {
    "random": "Drawn at random",
    "flip": "Different from last time",
    "flaky": "Flaky test",
    "again": "Already reviewed",
}


def draw(actor: Actor, agent: SavedAgent) -> None:
    done: list[str] = st.session_state.setdefault(f"reviewed-{agent.id}", [])
    again: str | None = st.session_state.get(again_key := f"review-again-{agent.id}")
    if again and not runs.outcomes(actor, [again]):
        again = None  # Its run has been cleared since.

    def go_back() -> None:
        st.session_state[again_key] = done.pop()

    def move_on(result_id: str) -> None:
        done.append(result_id)
        st.session_state[again_key] = None

    def stay(result_id: str) -> None:
        st.session_state[again_key] = result_id

    served = None if again else reviews.serve(actor, agent.id)
    record = reviews.record_of(actor, agent.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(md(review_record.progress(record)))
        st.button("Back", shortcut="B", type="tertiary", on_click=go_back, disabled=not done)
    if not (result_id := again or (served and served.result_id)):
        widgets.empty("All reviewed", _why_no_more(record.judge))
        return
    result, outcome = runs.result(actor, result_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(md(result.test_name), anchor=False, width="content")
        why = _WHY[served.why if served else "again"]
        st.markdown(f"{widgets.verdict_badge(outcome.verdict)} :gray-badge[{why}]")
        link("result", md(f"Played {when(result.finished_at)}"), "open_in_new", agent=agent.id, id=result.id)
    given = reviews.of_result(actor, result, outcome)
    review_form.conflict(result)
    review_form.draw(actor, result, outcome, given, by_keyboard=True, then=move_on, on_conflict=stay)
    chat, reasons = st.columns([3, 2], gap="large")
    with chat:
        text.chat(outcome.transcript, {number for check in outcome.checks for number in check.evidence})
    with reasons:
        review_form.given(given)
        review_checks.draw(outcome.checks)
        test = tests.revision(actor, result.test_id, result.revision).test
        if outcome.customer_fault:
            st.caption(md(f"The simulated customer broke its brief: {outcome.customer_fault}"))
        if test.customer or test.goal:
            with st.expander("The customer's brief"):
                text.plain("\n\n".join(filter(None, [test.customer, test.goal])))


def _why_no_more(judge: str) -> str:
    only_judged = (
        f"The sample measures the judge, {judge}, so it leaves out verdicts that rule checks or an earlier judge "
        "decided. "
    )
    return (
        f"{only_judged if judge else ''}Errors have no verdict, and a chat that was carried over counts once. "
        "Run the tests again to get more."
    )
