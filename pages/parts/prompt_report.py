"""One run of a suite: its failures first, then the scores side by side, then the mix-ups."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from core.records.outcome import Tally
from core.records.suite import Case
from core.records.suite_run import CaseOutcome, fields_in_words
from core.records.text import counted, fold, shorten
from core.runs.estimate import dollars, price
from core.runs.prompt_report import Score, SuiteReport
from core.workspace import Actor, runs, suite_runs
from pages.parts import prompt_confusion, text, widgets
from pages.parts.text import md

_SIDE_BY_SIDE = 2
_COLUMN, _BADGE = 220, 150
_LISTED_AT_MOST = 30


def draw(actor: Actor, report: SuiteReport) -> None:
    views = {"Failures": _failures, "Comparison": _comparison, "Confusion matrix": prompt_confusion.draw}
    if report.plan.validation:
        _scores(actor, report)
        st.caption("Held-out cases are not shown, so that the prompt cannot be tuned to them.")
        return
    if not prompt_confusion.fields_of(report):
        del views["Confusion matrix"]
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        view = st.segmented_control(
            "View", list(views), default="Failures", required=True, label_visibility="collapsed"
        )
        score = _chosen(report)
    views[view](actor, report, score)


def _chosen(report: SuiteReport) -> Score:
    def label(number: int) -> str:
        score = report.scores[number]
        return f"{score.label}: {score.words}"

    numbers, key = range(len(report.scores)), f"score-{report.run.id}"
    first = (report.below_mark or report.deciding)[0].number
    if len(numbers) > _SIDE_BY_SIDE:
        return report.scores[
            st.selectbox("Version shown", numbers, first, label, key, label_visibility="collapsed", width=320)
        ]
    picked = st.segmented_control(
        "Version shown",
        numbers,
        default=first,
        required=True,
        format_func=lambda number: md(label(number)),
        key=key,
        label_visibility="collapsed",
    )
    return report.scores[picked]


def _failures(actor: Actor, report: SuiteReport, score: Score) -> None:
    keys = report.failures(score)
    if keys:
        _failure_list(actor, report, score, keys)
    else:
        st.markdown(md(f"{score.label} has no failure to show."))
    if score.outlook:
        st.caption(md(score.outlook))
    if leaks := report.shown(report.plan.leaks):
        with st.expander(f"{counted(len(leaks), 'case')} also in a prompt, and not scored"):
            _inputs(report, leaks)


def _failure_list(actor: Actor, report: SuiteReport, score: Score, keys: Sequence[str]) -> None:
    if len(keys) > widgets.ROWS_A_PAGE:
        with st.container(horizontal=True, vertical_alignment="center"):
            words = fold(st.text_input("Find", placeholder="Find a case", label_visibility="collapsed", width=260))
            found = [key for key in keys if not words or words in fold(_searched(report, report.cases[key]))]
            st.caption(counted(len(found), "case"), width="stretch")
            keys = widgets.one_page_of(found, f"failures-{report.run.id}-{score.number}")
    outcomes = suite_runs.outcomes(actor, report, score, keys)
    with st.container(gap=None):
        with widgets.row("failure-headers"):
            st.caption("Input", width="stretch")
            st.caption("Expected", width=_COLUMN)
            st.caption("What came back", width=_COLUMN)
            st.space(_BADGE + 75)
        for key in keys:
            case, repeats = report.cases[key], outcomes[key]
            expected, got = _where_they_differ(report, case, repeats)
            with widgets.row(f"failure-{key}"):
                st.text(shorten(case.input, 200), width="stretch")
                st.text(expected, width=_COLUMN)
                st.text(got, width=_COLUMN)
                st.markdown(_badge(score.by_case[key]), width=_BADGE)
                opened = st.button("Open", key=f"open-{key}", width=60)
            if opened:
                _failure(report, score, case, repeats)


def _searched(report: SuiteReport, case: Case) -> str:
    return " ".join([case.input, *report.settings.expected_of(case).values()])


def _where_they_differ(report: SuiteReport, case: Case, repeats: list[CaseOutcome]) -> tuple[str, str]:
    """Of the commonest failure, only what was wrong."""
    bad = [o for o in repeats if o.verdict == "fail"] or [o for o in repeats if o.verdict == "error"]
    [(reason, _)] = Counter(outcome.reason for outcome in bad).most_common(1)
    outcome, expected = next(o for o in bad if o.reason == reason), report.settings.expected_of(case)
    unmet = [check.label for check in outcome.checks if check.met is False]

    def briefly(values: dict[str, str], names: list[str]) -> str:
        short = {name: shorten(values[name], 120) for name in names}
        return fields_in_words(short) if len(report.settings.output) > 1 else "".join(short.values())

    if wrong := [name for name in unmet if name in expected]:
        return briefly(expected, wrong), briefly(outcome.answer, wrong)
    if unmet:
        return "\n".join(unmet), briefly(outcome.answer, report.settings.text_fields)
    return briefly(expected, list(expected)), shorten(outcome.stray or outcome.reason, 120)


def _badge(tally: Tally) -> str:
    if tally.mixed:
        return f":violet-badge[Flaky: passed {tally.counts}]"
    return widgets.verdict_badge("fail" if tally.failed else "error")


@st.dialog("Case", width="medium")
def _failure(report: SuiteReport, score: Score, case: Case, repeats: list[CaseOutcome]) -> None:
    st.caption("Input")
    text.plain(case.input)
    if expected := report.settings.expected_of(case):
        st.caption("Expected")
        text.plain(fields_in_words(expected))
    judge = f", judged by {report.plan.judge}" * bool(report.plan.judge)
    st.caption(md(f"What came back from {score.variant.version} on {score.variant.model}{judge}"))
    for number, outcome in enumerate(repeats, 1):
        with st.container(border=True, gap="xsmall"):
            st.markdown(f"{widgets.verdict_badge(outcome.verdict)} Repeat {number}")
            if outcome.came_back:
                text.plain(outcome.came_back)
            if outcome.verdict != "pass":
                reasons = [check.reason for check in outcome.checks if not check.met] or [outcome.reason]
                st.caption(md("\n".join(dict.fromkeys(reasons))))


def _comparison(actor: Actor, report: SuiteReport, score: Score) -> None:
    _scores(actor, report)
    if not (others := [other for other in report.scores if other is not score]):
        st.caption("Run two versions, or two models, to see which cases each one fixed and broke.")
        return
    labels = [other.label for other in others]
    usual = labels.index((report.baseline(score) or others[0]).label)
    old = others[labels.index(st.selectbox(md(f"Compare {score.label} with"), labels, usual, width=320))]
    st.markdown(md(report.compared(old, score)))
    found = report.difference(old, score)
    for column, title, keys in zip(st.columns(2), ("Broke", "Fixed"), (found.broke, found.fixed), strict=True):
        with column.container(border=True, gap="xsmall"):
            st.markdown(f"**{title} {counted(len(keys), 'case')}**")
            _inputs(report, report.shown(keys))


def _scores(actor: Actor, report: SuiteReport) -> None:
    rows = [
        {
            "Version": score.variant.version,
            "Model": score.variant.model,
            "Right": score.words,
            "Likely range": score.likely,
            "Flaky cases": sum(tally.mixed for tally in score.by_case.values()),
            "Usual wait": "" if score.seconds is None else f"{score.seconds:.2f} s",
            "Cost": dollars(score.cost) if score.spending else "",
        }
        for score in report.scores
    ]
    hint = "A 95% interval. It narrows with more cases, not with more repeats. There is none while errors remain."
    st.dataframe(rows, hide_index=True, column_config={"Likely range": st.column_config.Column(help=hint)})
    run, notes = report.run, []
    if judging := [spent for spent in runs.spending(actor, run.id) if spent.role == "judge"]:
        notes.append(f"Rubrics were judged by {report.plan.judge}. Cost of judging: {dollars(price(judging))}.")
    if run.carried_over:
        notes.append(f"Carried over from an earlier run, and not in the cost: {counted(run.carried_over, 'answer')}.")
    st.caption(md(" ".join([f"Started by {run.started_by}, with {counted(run.repeats, 'repeat')} a case.", *notes])))


def _inputs(report: SuiteReport, keys: Sequence[str]) -> None:
    for key in keys[:_LISTED_AT_MOST]:
        text.plain(shorten(report.cases[key].input, 200))
    if more := keys[_LISTED_AT_MOST:]:
        with st.expander(f"{len(more):,} more", type="compact"):
            text.plain("\n".join(shorten(report.cases[key].input, 200) for key in more))
