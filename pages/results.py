"""Results: is the bot still right? One sentence first, then each test."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.records.agent import KIND_LABELS
from core.records.run import Run, RunRequest
from core.records.saved import SavedAgent
from core.workspace import Actor, agents, jobs, runs, tests
from pages.parts import run_controls, run_report, widgets
from pages.parts.screens import link
from pages.parts.text import md

_SECONDS_WHEN_IDLE = 3
_LARGE_RUN = 100


def draw(actor: Actor, agent: SavedAgent) -> None:
    latest = _latest(actor, agent)
    shown = jobs.get(actor, st.query_params["run"]) if "run" in st.query_params else latest
    running = latest is not None and latest.status == "running"
    buttons = widgets.heading("Results", f"{agent.name} · {KIND_LABELS[agent.settings.kind]}")
    if not tests.every(actor, agent.id) and shown is None:
        with widgets.empty(
            "No tests yet", "A test is a customer with a question, and what a good answer must do."
        ):
            link("tests", "Go to Tests", "checklist", agent=agent.id)
        return
    if not running:
        _start_controls(actor, agent, buttons)
    if shown and latest and (shown.id != latest.id or not shown.whole):
        _not_the_whole_picture(actor, agent, shown)
    if shown is None:
        widgets.empty(
            "No results yet", "Run all plays every test against this agent, and shows each verdict here."
        )
    # A large run is redrawn less often, so that watching it does not slow it.
    pace = _SECONDS_WHEN_IDLE if not (latest and running) else 2 if latest.planned > _LARGE_RUN else 0.3
    if shown and shown.status != "running":
        run_report.draw(actor, runs.report(actor, shown.id))
    st.fragment(_follow, run_every=pace)(actor, agent, latest, shown)


def _latest(actor: Actor, agent: SavedAgent) -> Run | None:
    """The run going on now, or else the newest."""
    run_id = actor.workspace.runner.active_run(agent.id)
    newest = jobs.recent(actor, agent.id, 1)
    return jobs.get(actor, run_id or newest[0].id) if run_id or newest else None


def _follow(actor: Actor, agent: SavedAgent, as_drawn: Run | None, shown: Run | None) -> None:
    """Shows results as they finish, and notices a run that someone else has started."""
    latest = _latest(actor, agent)
    if (latest and (latest.id, latest.status)) != (as_drawn and (as_drawn.id, as_drawn.status)):
        st.rerun()
    if shown and shown.status == "running":
        run_report.draw(actor, runs.report(actor, shown.id))


def _start_controls(actor: Actor, agent: SavedAgent, buttons: DeltaGenerator) -> None:
    unchecked, last_whole = agents.unchecked_edits(actor, agent), runs.latest_whole(actor, agent.id)
    state = run_controls.state_of_checking(agent, unchecked, last_whole)
    if not actor.person.can("editor"):
        st.caption(md(state))
        return
    outside = agent.settings.runs_elsewhere
    offer_check = bool(unchecked or (outside and last_whole))
    with buttons:
        repeat = st.selectbox(
            "Repeats",
            range(1, 11),
            label_visibility="collapsed",
            width=130,
            format_func=lambda times: "Once each" if times == 1 else f"{times} times each",
        )
        run_all = st.button(
            "Run all", type="secondary" if offer_check else "primary", icon=":material/play_arrow:"
        )
    estimate = runs.estimate_for(actor, agent.id, RunRequest(repeat=repeat))
    cost, check, note = run_controls.estimate_sentence(estimate, confirms=offer_check), False, ""
    if offer_check:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                st.markdown(f"**{md(state)}**")
                st.caption(md(cost))
            if outside:
                note = st.text_input(
                    "What changed?",
                    placeholder="What changed? (optional)",
                    label_visibility="collapsed",
                    width=240,
                    max_chars=500,
                )
            check = st.button("Check changes", type="primary", icon=":material/published_with_changes:")
    else:
        st.caption(md(f"{state} Run all: {cost[0].lower()}{cost[1:]}"))
    if run_all or check:
        run_controls.start(actor, agent, RunRequest(repeat=repeat, changed=check, note=note))


def _not_the_whole_picture(actor: Actor, agent: SavedAgent, shown: Run) -> None:
    whole = runs.latest_whole(actor, agent.id)
    if whole and whole.id != shown.id:
        partial = "a run of some tests only" if shown.job == "chats" else "a second opinion on saved chats"
        what = "an earlier run" if shown.whole else partial
        label = f"This is {what}. See the latest run of all tests ({md(whole.tally.sentence)})"
        link("results", label, "arrow_forward", agent=agent.id, run=whole.id)
