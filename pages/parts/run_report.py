"""One run: its headline, what to do about it, and its tests."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.files import file_stem
from core.records.run import Run
from core.records.text import counted, fold, listed, shorten
from core.runs.estimate import dollars, price
from core.runs.report import Report, TestReport
from core.workspace import Actor, follow_ups, jobs, reports, runs
from pages.parts import result_files, review_marks, run_controls, run_findings, uploads, widgets
from pages.parts.screens import go, link
from pages.parts.text import md, when

_CHANGE_COLOURS = {"regressed": "red", "fixed": "green", "flaky": "violet", "unconfirmed": "orange"}
_FILTER_FROM = 15


def draw(actor: Actor, report: Report) -> None:
    run = report.run
    if run.status == "running":
        run_controls.progress(actor, run)
    else:
        with st.container(key="headline"):
            widgets.toned(report.tone, report.headline)
        _summary(actor, report)
        review_marks.beside_pass_rate(actor, report)
        run_findings.draw(actor, report)
    _tests(report)


def change_badges(test: TestReport) -> str:
    """Markdown."""
    comparison, badges = test.comparison, []
    if len(test.repeats) > 1 and comparison.change != "flaky":
        badges.append(f":gray-badge[{test.tally.counts} passed]")
    if test.tally.errors and test.verdict != "error":
        badges.append(f":orange-badge[{counted(test.tally.errors, 'error')}]")
    if comparison.label and comparison.change != "new":
        badges.append(f":{_CHANGE_COLOURS.get(comparison.change, 'gray')}-badge[{md(comparison.label)}]")
    marks = {
        "Carried over": test.carried_over and bool(test.telling.basis),
        "Overridden": any(result.overridden for result in test.repeats),
        "Customer broke its brief": any(result.customer_at_fault for result in test.repeats),
    }
    return " ".join(badges + [f":gray-badge[{mark}]" for mark, applies in marks.items() if applies])


def _summary(actor: Actor, report: Report) -> None:
    run = report.run
    facts = [run.title, when(run.started_at), f"by {run.started_by}", f"version {run.version}"]
    if run.carried_over and run.job == "chats":
        facts.append(f"{run.carried_over:,} carried over")
    if run.repeats > 1:
        facts.append(report.steadiness)
    editor = actor.person.can("editor")
    to_confirm = follow_ups.messages_to_confirm(actor, report) if editor else 0
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.header(md(run.tally.sentence), anchor=False)
            st.caption(md(" · ".join(facts)))
        pressed = _next_steps(actor, run) if editor else None
        review_marks.judge_again(actor, run)
        with (cost := st.popover("Cost", icon=":material/payments:", key="cost", on_change="rerun")):
            if cost.open:
                _cost(actor, run)
        with st.popover("Download", icon=":material/download:"):
            name = f"{file_stem(run.subject_name)}-report.html"
            uploads.download("Report (web page)", lambda: reports.run_as_page(actor, run.id).encode(), name)
            result_files.download_buttons(actor, run)
    if to_confirm and _confirm_button(report, to_confirm):
        pressed = partial(follow_ups.confirm_flips, actor, run.id)
    if pressed:
        with widgets.refusals_shown():
            go("results", agent=run.subject_id, run=pressed().id)


def _next_steps(actor: Actor, run: Run) -> Callable[[], Run] | None:
    """Draws a button for each way to finish this run, and returns what the pressed one does."""
    pressed = None
    if run.status == "interrupted" and st.button("Resume", type="primary"):
        pressed = partial(jobs.continue_run, actor, run)
    if follow_ups.can_rerun_errors(actor, run) and st.button("Re-run errors", type="primary", icon=":material/replay:"):
        pressed = partial(follow_ups.rerun_errors, actor, run.id)
    return pressed


def _confirm_button(report: Report, messages: int) -> bool:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.markdown("**A real change, or only noise?**")
            st.caption(f"Confirming plays each again until that is clear, and uses at most {messages:,} messages.")
        return st.button(f"Confirm {counted(len(report.confirmable), 'changed result')}", type="primary")


def _cost(actor: Actor, run: Run) -> None:
    spending = runs.spending(actor, run.id)
    said = f"This run's cost: {dollars(price(spending))}." if spending else "This run paid for no model call."
    if unpriced := sorted({spent.model for spent in spending if price([spent]) is None}):
        said += f" No price is known for {listed(unpriced)}."
    st.markdown(md(said))
    rows = [
        {
            "Role": spent.role.capitalize(),
            "Model": spent.model,
            "Calls": spent.calls,
            "Tokens read": spent.input_tokens,
            "Tokens written": spent.output_tokens,
            "Cost": dollars(price([spent])),
        }
        for spent in spending
    ]
    if rows:
        st.table([{md(name): md(str(value)) for name, value in row.items()} for row in rows], hide_index=True)


def _tests(report: Report) -> None:
    tests = list(report.tests)
    with st.container(horizontal=True, vertical_alignment="center"):
        if report.run.planned > _FILTER_FROM * report.run.repeats:
            words = fold(
                st.text_input(
                    "Find a test",
                    key=f"find-{report.run.subject_id}",
                    placeholder="Find a test or tag",
                    label_visibility="collapsed",
                    width=260,
                )
            )
            tests = [test for test in tests if not words or words in fold(" ".join((test.name, *test.telling.tags)))]
        shown = widgets.one_page_of(tests, f"results-{report.run.id}")
    with st.container(gap=None):
        for test in shown:
            with widgets.row(test.comparison.test_id):
                st.markdown(widgets.verdict_badge(test.verdict), width=72)
                why = (
                    ""
                    if test.verdict == "pass"
                    else f" :gray[· {md(shorten(test.telling.reason, max(95 - len(test.name), 20)))}]"
                )
                with st.container():
                    link("result", f"**{md(test.name)}**{why}", agent=report.run.subject_id, id=test.telling.id)
                if badges := change_badges(test):
                    st.markdown(badges, width="content")
