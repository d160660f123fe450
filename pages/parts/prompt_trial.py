"""Try a message: one input, its answer, and one click to keep it as a case."""

from dataclasses import dataclass, field

import streamlit as st

from core.files import Row
from core.files.cases import case_in, cells_of
from core.records.base import new_id
from core.records.models import HOW_TO_CONNECT
from core.records.suite import NO, YES, Case, OutputField, SavedSuite
from core.records.suite_run import CaseOutcome
from core.workspace import Actor, suite_runs, suites
from pages.parts import text, widgets
from pages.parts.text import md


@dataclass(frozen=True)
class _Trial:
    message: str
    label: str
    outcome: CaseOutcome
    key: str = field(default_factory=new_id)


def draw(actor: Actor, suite: SavedSuite) -> None:
    if not (models := suite_runs.configured_models(actor, suite.id)):
        widgets.empty("No model is connected", HOW_TO_CONNECT)
        return
    kept, problems = f"trial-{suite.id}", widgets.Problems()
    left, right = st.columns(2, gap="medium")
    with left:
        message = st.text_area("Message", height=160, key=f"{kept}-message", persist_state="session")
        problems.beside("input")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            version = st.selectbox("Version", list(reversed(suite.settings.versions)))
            model = st.selectbox("Model", models)
            pressed = st.button("Try it", type="primary", icon=":material/play_arrow:")
        if pressed:
            st.session_state.pop(kept, None)
            with problems.shown(), st.spinner("Asking the model…"):
                outcome = suite_runs.try_message(actor, suite.id, version, model, message)
                st.session_state[kept] = _Trial(message, f"{version} on {model}", outcome)
    if trial := st.session_state.get(kept):
        with right, st.container(border=True):
            _answer(actor, suite, trial)


def _answer(actor: Actor, suite: SavedSuite, trial: _Trial) -> None:
    outcome = trial.outcome
    st.caption(md(f"What came back from {trial.label}"))
    if outcome.came_back:
        text.plain(outcome.came_back)
    if outcome.verdict != "pass":
        st.markdown(f"{widgets.verdict_badge(outcome.verdict)} {md(outcome.reason)}")
    if outcome.verdict == "error" and not outcome.answer:
        return
    problems = widgets.Problems()
    given = cells_of(Case(input=trial.message, expected=outcome.answer), suite.settings)
    with st.form(trial.key, border=False):
        st.markdown("**Wrong? Set the right answer, and keep it as a case.**")
        typed = {}
        for name, output in suite.settings.output.items():
            typed[name] = _right_answer(name, output, given[name])
            problems.beside(name)
        add = st.form_submit_button("Add as a case", icon=":material/add:")
    if add:
        with problems.shown():
            # It has been seen, so it can no longer serve as a held-out case.
            case = case_in(Row(1, {**typed, "input": trial.message, "holdout": NO}), suite.settings)
            widgets.done(suites.save_cases(actor, suite.id, [case]))


def _right_answer(name: str, output: OutputField, given: str) -> str:
    if output.type == "text":
        # Free text is seldom the same twice, so the model's own words are not offered as the only right ones.
        return st.text_input(md(name), placeholder="Blank is not checked")
    if output.type == "number":
        return st.text_input(md(name), given, placeholder="Blank is not checked")
    options = ["", *(output.choices or (YES, NO))]
    start = options.index(given) if given in options else 0
    return st.selectbox(md(name), options, start, format_func=lambda option: option or "Not checked")
