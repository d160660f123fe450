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
from pages.parts.conflicts import as_opened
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
            version = st.selectbox("Version", list(reversed(suite.settings.versions)), key=f"{kept}-version")
            model = st.selectbox("Model", models, key=f"{kept}-model")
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
    known = as_opened("keep-case", suites.case_with_input(actor, suite.id, trial.message))
    # Free text is seldom the same twice, so the model's own words are not offered as the only right ones.
    offered = {name: value for name, value in outcome.answer.items() if name not in suite.settings.text_fields}
    given = cells_of(known or Case(input=trial.message, expected=offered), suite.settings)
    blank = "Stays as it is" if known and known.holdout else "Not checked"
    with st.form(trial.key, border=False):
        st.markdown(_invitation(known))
        typed = {}
        for name, output in suite.settings.output.items():
            typed[name] = _right_answer(name, output, given[name], blank)
            problems.beside(name)
        label, icon = ("Update the case", "edit") if known else ("Add as a case", "add")
        keep = st.form_submit_button(label, icon=f":material/{icon}:", key="keep-case")
    if keep:
        with problems.shown():
            case = case_in(Row(1, {**typed, "input": trial.message}), suite.settings)
            widgets.done(suites.keep_answer(actor, suite.id, case, known))


def _invitation(known: Case | None) -> str:
    if known is None:
        return "**Wrong? Set the right answer, and keep it as a case.**"
    if known.holdout:
        return "**This is a held-out case, so its answers are hidden.** Updating it makes it a working case."
    kept = " Its Must say and Must not say phrases stay." * bool(known.must_say or known.must_not_say)
    return f"**This is already a case.** Here is what it expects.{kept}"


def _right_answer(name: str, output: OutputField, given: str, blank: str) -> str:
    """`blank` says what leaving it empty means."""
    if output.type in ("text", "number"):
        return st.text_input(md(name), given, placeholder=blank)
    options = ["", *(output.choices or (YES, NO))]
    start = options.index(given) if given in options else 0
    # A choice is known by its label, and "Not checked" may be one of the field's own.
    return st.selectbox(md(name), options, start, format_func=lambda option: option or f"({blank})")
