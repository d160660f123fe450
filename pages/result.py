"""One result: the verdict, the reasons for it, and the chat."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.records.agent import KIND_LABELS
from core.records.chat import parting_point
from core.records.errors import NotFound
from core.records.outcome import Outcome
from core.records.run import Result, RunRequest
from core.records.text import counted
from core.runs.report import Report, TestReport
from core.workspace import Actor, agents, runs, tests
from pages.parts import review_checks, review_marks, run_controls, run_findings, test_editor, text, widgets
from pages.parts.run_report import change_badges
from pages.parts.screens import go, link
from pages.parts.text import md, when

_ENDINGS = {
    "customer_done": "The customer ended the chat.",
    "script_done": "The script ended.",
    "max_turns": "The chat reached Max turns.",
    "handoff": "The chat ended with a handoff.",
    "cut_short": "The chat was cut short.",
}


def draw(actor: Actor) -> None:
    try:
        result, outcome = runs.result(actor, st.query_params.get("id", ""))
    except NotFound:
        with widgets.empty("This result is no longer here", "Old runs may have been cleared."):
            link("results", "See the latest run", "arrow_forward", agent=st.query_params.get("agent", ""))
        return
    report = runs.report(actor, result.run_id)
    place = next(place for place, test in enumerate(report.tests) if test.comparison.test_id == result.test_id)
    test = report.tests[place]
    _ways_on(report, place)
    _actions(actor, result, widgets.heading(result.test_name))
    st.markdown(f"{widgets.verdict_badge(result.verdict)} {change_badges(test)} &nbsp; {md(result.reason)}")
    _other_chats(test, result)
    if result.purpose == "main":
        for edit in test.comparison.suspects[:3]:
            run_findings.suspect(actor, report, edit, [test])
        run_findings.failing_since(actor, report, [test] if test in report.still_failing else [])
        _before_and_now(actor, test, result, outcome)
    chat, reasons = st.columns([3, 2], gap="large")
    with chat:
        st.subheader("The chat", anchor=False)
        failed = [check for check in outcome.checks if check.met is False]
        text.chat(outcome.transcript, {number for check in failed or outcome.checks for number in check.evidence})
        st.caption(_ENDINGS[outcome.ending] if outcome.transcript else "No chat was played.")
    with reasons:
        _reasons(result, outcome)
        review_marks.on_result(actor, result, outcome)
        _origin(actor, result, outcome)


def _ways_on(report: Report, place: int) -> None:
    """Back to the list, and along it."""
    agent_id, listed = report.run.subject_id, report.tests
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            link("results", "All results of this run", "arrow_back", agent=agent_id, run=report.run.id)
        if len(listed) > 1:
            st.caption(f"Test {place + 1:,} of {len(listed):,}", width="content")
        for way, icon, other in (("Previous", "chevron_left", place - 1), ("Next", "chevron_right", place + 1)):
            if 0 <= other < len(listed):
                label = f"{way} {widgets.verdict_badge(listed[other].verdict)}"
                link("result", label, icon, agent=agent_id, id=listed[other].telling.id)


def _actions(actor: Actor, result: Result, place: DeltaGenerator) -> None:
    agent = next((agent for agent in agents.every(actor) if agent.id == result.agent_id), None)
    saved = next((saved for saved in tests.every(actor, result.agent_id) if saved.id == result.test_id), None)
    if not (agent and saved and actor.person.can("editor")):
        return
    if place.button("Edit test", icon=":material/edit:"):
        test_editor.open_with(agent.id, saved.test.model_dump(), saved)
    if result.verdict != "pass" and place.button("Try in playground", icon=":material/forum:"):
        go("playground", agent=agent.id, result=result.id)
    if place.button("Play again", icon=":material/replay:"):
        run_controls.start(actor, agent, RunRequest(tests=(saved.test.name,)))


def _other_chats(test: TestReport, shown: Result) -> None:
    groups = {
        "Repeats": test.repeats if len(test.repeats) > 1 or shown.purpose != "main" else (),
        "To confirm, on the old version": [result for result in test.confirmations if result.purpose == "old"],
        "To confirm, on the new version": [result for result in test.confirmations if result.purpose == "new"],
    }
    for title, results in groups.items():
        if results:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.caption(title, width="content")
                for result in results:
                    label = widgets.verdict_badge(result.verdict) + " (shown)" * (result.id == shown.id)
                    link("result", label, agent=result.agent_id, id=result.id)


def _before_and_now(actor: Actor, test: TestReport, result: Result, outcome: Outcome) -> None:
    if (before := runs.before(actor, test, result)) is None:
        return
    parting = parting_point(before[1].transcript, outcome.transcript)
    said = ["The chat is the same as last time. Only its verdict differs."] * (parting is None)
    if test.comparison.disputed:
        said.append("Last time a person overrode this verdict, so review it again.")
    if said:
        st.info(" ".join(said))
    if parting is None:
        return
    sides = {"Before": before, "Now": (result, outcome)}
    for column, (title, (shown, played)) in zip(st.columns(2, border=True), sides.items(), strict=True):
        with column:
            verdict = widgets.verdict_badge(shown.verdict) + " :gray-badge[Overridden]" * shown.overridden
            st.markdown(f"**{title}** {verdict} :gray[· from the first difference]")
            text.chat(played.transcript[: parting + 3], start=max(parting - 1, 0))


def _reasons(result: Result, outcome: Outcome) -> None:
    if outcome.checks:
        st.subheader("Why", anchor=False)
    if not result.overridden and any(check.met is False and check.kind != "rule" for check in outcome.checks):
        st.info("The judge is a model, and can be wrong. Read the chat first.", icon=":material/info:")
    if outcome.customer_fault:
        said = f"The simulated customer broke its brief: {outcome.customer_fault} The verdict stands."
        st.warning(md(said), icon=":material/theater_comedy:")
    review_checks.draw(outcome.checks)


def _origin(actor: Actor, result: Result, outcome: Outcome) -> None:
    cast, test = outcome.cast, tests.revision(actor, result.test_id, result.revision).test
    settings = agents.spec(actor, result.agent_id, result.version).settings
    lines = [
        f"Customer: {'a script' if test.exact_messages else cast.customer or 'no model'}",
        f"Agent: {cast.agent or KIND_LABELS[settings.kind]}, version {result.version}",
        f"Judge: {cast.judge or 'rule checks only'}",
        *([f"Handoff checks: {cast.handoff}"] if cast.handoff else []),
        f"Test: revision {result.revision}",
        f"Played {when(result.finished_at)}",
    ]
    if result.reused_answers and not result.carried_from:
        lines.append(f"Its first {counted(result.reused_answers, 'model answer')} came from the earlier run.")
    st.subheader("Who played", anchor=False)
    st.caption(md("\n".join(lines)))
    if result.carried_from:
        link(
            "results",
            "Carried over: see the run that played it",
            "history",
            agent=result.agent_id,
            run=result.carried_from,
        )
    if test.customer or test.goal:
        with st.expander("The customer's brief"):
            text.plain("\n\n".join(filter(None, [test.customer, test.goal])))
