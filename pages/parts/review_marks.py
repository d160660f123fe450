"""What the Results screens show of the judge and of reviews."""

import streamlit as st

from core.records.agreement import share_of
from core.records.outcome import Outcome
from core.records.run import Result, Run
from core.records.text import counted
from core.runs.report import Report
from core.workspace import Actor, judge_check, judging, reviews
from pages.parts import model_calls, review_form, review_record, widgets
from pages.parts.screens import go, link
from pages.parts.text import md


def beside_pass_rate(actor: Actor, report: Report) -> None:
    run, said = report.run, []
    if judge := reviews.judge_of(actor, run.id):
        if (record := reviews.record_of(actor, run.subject_id, judge)).is_telling:
            said.append(review_record.sentence(record).removesuffix("."))
        if score := judge_check.score_for(actor, run):
            said.append(f"Judge check {'passed' if score.passed else 'failed'}, {score.right} of {score.total}")
        if (kept := reviews.brief_keeping_in(actor, run.id)).broke:
            said.append(f"Customer broke its brief: {share_of(kept.broke, kept.checked)} chats")
    if said:
        st.caption(md(" · ".join(said)))
    if run.job == "rejudge":
        _beside_first_verdicts(actor, run)


def _beside_first_verdicts(actor: Actor, run: Run) -> None:
    pairs = judging.beside_first_verdicts(actor, run)
    differing = [(first, second) for first, second in pairs if first.verdict != second.verdict]
    if not differing:
        if pairs:
            st.markdown(f"No verdict differs from the run that played these chats ({len(pairs):,} compared).")
        return
    differ = "differs" if len(differing) == 1 else "differ"
    title = f"{len(differing):,} of {counted(len(pairs), 'verdict')} {differ} from the run that played these chats"
    with st.expander(title, expanded=len(differing) <= 5):
        for first, second in widgets.one_page_of(differing, f"differing-{run.id}"):
            was = widgets.verdict_badge(first.verdict) + " :gray[(set by a person)]" * first.overridden
            label = f"**{md(second.test_name)}** was {was}, now {widgets.verdict_badge(second.verdict)}"
            link("result", label, agent=run.subject_id, id=second.id)


def on_result(actor: Actor, result: Result, outcome: Outcome) -> None:
    review_form.given(given := reviews.of_result(actor, result, outcome))
    review_form.conflict(result)
    if actor.person.can("editor") and not reviews.why_not_reviewable(result):
        with st.expander("Change the review" if given else "Review this verdict"):
            review_form.draw(actor, result, outcome, given)


def judge_again(actor: Actor, run: Run) -> None:
    if (
        actor.person.can("editor")
        and judging.can_be_judged_again(run)
        and st.button("Judge again", icon=":material/gavel:")
    ):
        _ask_how(actor, run)


@st.dialog("Judge again")
def _ask_how(actor: Actor, run: Run) -> None:
    todo, model = judging.rejudging(actor, run), None
    st.markdown(
        f"Judges this run's {counted(run.tally.total, 'saved chat')} again, without playing them. "
        "The new verdicts make a run of their own, which stays off the trend line."
    )
    if todo.calls:
        model = st.selectbox(
            "Judge",
            judging.known_judges(actor),
            accept_new_options=True,
            help="Choose a model, or type the name of another.",
        )
    said = [f"Uses the new checks of {counted(todo.edited, 'edited test')}."] * bool(todo.edited)
    if todo.replaced:
        said.append(f"Keeps the old checks of {counted(todo.replaced, 'test')} whose customer has changed.")
    said.append(f"{model_calls.at_most(todo.calls)} It takes nothing from your monthly allowance of messages.")
    st.caption(" ".join(said))
    if st.button("Start", type="primary"):
        with widgets.refusals_shown():
            go("results", agent=run.subject_id, run=judging.judge_again(actor, run.id, model or "").id)
