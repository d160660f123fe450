"""Starting a run of a suite, following it, and choosing which run to read."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.records.errors import RehearsalError
from core.records.run import Run
from core.records.suite import SavedSuite
from core.records.suite_run import USUAL_REPEATS, SuiteRequest
from core.records.text import counted, shorten
from core.runs.estimate import dollars, price
from core.workspace import Actor, jobs, suite_runs, suites
from pages.parts import prompt_report, run_controls, widgets
from pages.parts.screens import go
from pages.parts.text import md, when

_RUN_OR_VALIDATE = "Run shows each mistake on the working cases; Validate gives only a score, on the held-out ones."
_NONE_HELD_OUT = (
    "To validate a version on cases that you have not tuned it on, set a held-out share in this suite's Settings tab."
)
_RUN_GONE = "The run that this link led to has been cleared, or is not one of this suite's."
_RUNS_LISTED = 30
_SECONDS_WHEN_RUNNING, _SECONDS_WHEN_IDLE = 0.5, 3


def draw(actor: Actor, suite: SavedSuite) -> None:
    recent = jobs.recent(actor, suite.id, _RUNS_LISTED)
    running = actor.workspace.runner.active_run(suite.id)
    if not running:
        if change := suite_runs.model_change(actor, suite.id):
            widgets.toned("unsure", change)
        if actor.person.can("editor"):
            _controls(actor, suite)
        run_id = st.query_params.get("run")
        linked = suite_runs.run_of(actor, suite.id, run_id) if run_id else None
        if run_id and not linked:
            widgets.toned("unsure", _RUN_GONE + " This is the latest." * bool(recent))
        if recent:
            _finished_run(actor, suite, linked or recent[0], recent)
        else:
            widgets.empty("No results yet", "A run sends each case to the model, and lists the wrong answers here.")
    pace = _SECONDS_WHEN_RUNNING if running else _SECONDS_WHEN_IDLE
    st.fragment(_follow, run_every=pace)(actor, suite, running)


def _follow(actor: Actor, suite: SavedSuite, as_drawn: str | None) -> None:
    """Shows progress, and notices a run that someone else has started."""
    if actor.workspace.runner.active_run(suite.id) != as_drawn:
        st.rerun()
    if as_drawn is None:
        return
    run_controls.progress(actor, jobs.get(actor, as_drawn))


def _controls(actor: Actor, suite: SavedSuite) -> None:
    names, configured = list(suite.settings.versions), suite_runs.configured_models(actor, suite.id)
    can_validate = bool(suites.cases(actor, suite.id).held_out)
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            # With a key, so that a colleague's new version cannot change what the next click pays for.
            versions = st.multiselect("Versions", names, names[-2:], key=f"run-{suite.id}", placeholder="All versions")
            models = st.multiselect(
                "Models",
                configured,
                configured,
                key=f"models-{suite.id}",
                max_selections=10,
                accept_new_options=True,
                placeholder="Type a model's name",
            )
            repeat = st.selectbox("Repeats", range(1, 11), USUAL_REPEATS - 1, width=90)
            request = SuiteRequest(versions=tuple(versions), on_models=tuple(models), repeat=repeat)
            possible, said = _estimate(actor, suite, request)
            run = st.button("Run", type="primary", icon=":material/play_arrow:", disabled=not possible)
            newest = max(versions or names, key=names.index)
            validate = can_validate and st.button(md(f"Validate {shorten(newest, 20)}"), icon=":material/verified:")
        st.caption(md(f"{said}\n{_RUN_OR_VALIDATE if can_validate else _NONE_HELD_OUT}"))
    if run:
        _start(suite, partial(suite_runs.start, actor, suite.id, request))
    if validate:
        _validate(actor, suite, request.but(holdout=True, versions=(newest,)))


def _estimate(actor: Actor, suite: SavedSuite, request: SuiteRequest) -> tuple[bool, str]:
    """Whether it can start, and what it would take or why it cannot."""
    try:
        estimate = suite_runs.estimate_for(actor, suite.id, request)
    except RehearsalError as refusal:
        return False, str(refusal)
    return True, f"{estimate.sentence}. Estimated cost: {dollars(price(estimate.spending))}."


@st.dialog("Validate a version")
def _validate(actor: Actor, suite: SavedSuite, request: SuiteRequest) -> None:
    names = list(reversed(suite.settings.versions))
    request = request.but(versions=(st.selectbox("Version", names, names.index(request.versions[0])),))
    held_out, done = suites.cases(actor, suite.id).held_out, suite_runs.validations(actor, suite.id)
    st.markdown(
        f"This runs the {counted(held_out, 'held-out case')}, and shows only the score. Save it for a version that "
        f"you mean to keep. Validations of this suite so far: {done:,}."
    )
    possible, said = _estimate(actor, suite, request)
    st.caption(md(said))
    if st.button("Validate", type="primary", disabled=not possible):
        _start(suite, partial(suite_runs.start, actor, suite.id, request))


def _start(suite: SavedSuite, start: Callable[[], Run]) -> None:
    with widgets.refusals_shown():
        start()
        go("prompts", suite=suite.id)


def _finished_run(actor: Actor, suite: SavedSuite, run: Run, recent: list[Run]) -> None:
    report, count = suite_runs.report(actor, run.id), jobs.count(actor, suite.id)
    run = report.run
    # Two runs can look alike, and a choice is known by its label.
    labels = {one.id: f"{count - place}. {_label(one)}" for place, one in enumerate(recent)}
    labels.setdefault(run.id, _label(run))
    with st.container(key="headline"):
        widgets.toned(report.tone, report.headline)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        outdated = "The suite has changed since this run." * (run.version != suite.revision)
        st.markdown(md(" ".join(filter(None, [*report.findings, report.left_out, outdated]))), width="stretch")
        finish = _way_to_finish(actor, run) if actor.person.can("editor") else None
        picked = st.selectbox(
            "Run shown",
            list(labels),
            list(labels).index(run.id),
            format_func=labels.__getitem__,
            label_visibility="collapsed",
            width=290,
        )
    if finish:
        _start(suite, finish)
    if picked != run.id:
        go("prompts", suite=suite.id, run=picked)
    prompt_report.draw(actor, report)


def _label(run: Run) -> str:
    return f"{run.title}, {when(run.started_at)}"


def _way_to_finish(actor: Actor, run: Run) -> Callable[[], Run] | None:
    """Draws a button if the run is incomplete. Returns what it does, once pressed."""
    if run.status == "interrupted":
        return partial(jobs.continue_run, actor, run) if st.button("Resume") else None
    label = "Re-run errors" if run.tally.errors else "Run the rest"
    if not run.complete and st.button(label, icon=":material/replay:"):
        return partial(suite_runs.rerun_errors, actor, run.id)
    return None
