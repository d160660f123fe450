"""Results: is the bot still right? One sentence first, then each test."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.records.agent import KIND_LABELS
from core.records.errors import NotFound
from core.records.run import Run, RunRequest
from core.records.saved import SavedAgent
from core.workspace import Actor, jobs, overview, runs
from core.workspace.overview import Standing
from pages.parts import run_controls, run_report, widgets
from pages.parts.screens import link
from pages.parts.text import md

_LARGE_RUN = 100
_SECONDS_WATCHED = 0.25
_REPEATS = {1: "Once each"} | {times: f"{times} times each" for times in range(2, 11)}


def draw(actor: Actor, agent: SavedAgent) -> None:
    # The run first: if it ends before the rest is read, `_follow` notices and draws everything again.
    latest = _latest(actor, agent)
    linked = _linked(actor)
    if linked and linked.subject_id != agent.id:
        draw_without_its_agent(actor)
        return
    shown = linked or latest
    standing = overview.standing(actor, agent.id)
    running = latest if latest and latest.status == "running" else None
    buttons = widgets.heading("Results", f"{agent.name} · {KIND_LABELS[agent.settings.kind]}")
    if "run" in st.query_params and not linked:
        instead = " This is the latest one." if latest else ""
        st.info(f"That run is no longer here: old runs may have been cleared.{instead}", icon=":material/info:")
    if not standing.test_count and shown is None:
        with widgets.empty("No tests yet", "A test is a customer with a question, and what a good answer must do."):
            link("tests", "Go to Tests", "checklist", agent=agent.id)
        return
    if not running:
        _start_controls(actor, standing, buttons)
    if shown is None:
        widgets.empty("No results yet", "Run all plays every test against this agent, and shows each verdict here.")
    elif shown.status != "running":
        _not_the_whole_picture(standing, shown)
        run_report.draw(actor, runs.report(actor, shown.id))
    st.fragment(_follow, run_every=_pace(running))(actor, agent, latest, shown)


def draw_without_its_agent(actor: Actor) -> bool:
    """A link to a run of a deleted agent still opens. Returns whether there was such a run."""
    if run := _linked(actor):
        widgets.heading("Results", run.subject_name)
        run_report.draw(actor, runs.report(actor, run.id))
    return run is not None


def _linked(actor: Actor) -> Run | None:
    try:
        return jobs.get(actor, st.query_params["run"]) if "run" in st.query_params else None
    except NotFound:
        return None


def _pace(running: Run | None) -> float:
    """Seconds between looks. A large run is redrawn less often, so that watching it does not slow it."""
    if running is None:
        return 3
    return 2 if running.planned > _LARGE_RUN else 0.35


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
        # Waiting here shows the end at once, rather than at the next look.
        if jobs.wait(actor, shown.id, _SECONDS_WATCHED).status != "running":
            st.rerun()


def _start_controls(actor: Actor, standing: Standing, buttons: DeltaGenerator) -> None:
    agent, state = standing.agent, run_controls.state_of_checking(standing)
    if not actor.person.can("editor"):
        st.caption(md(state))
        return
    if not standing.test_count:
        run_controls.offer(actor, standing)
        return
    outside = agent.settings.runs_elsewhere
    offer_check = standing.has_changes or bool(outside and standing.last)
    with buttons:
        repeat = st.selectbox(
            "Repeats",
            _REPEATS,
            format_func=_REPEATS.__getitem__,
            key=f"repeats-{agent.id}",
            label_visibility="collapsed",
            width=140,
        )
        run_all = st.button("Run all", type="secondary" if offer_check else "primary", icon=":material/play_arrow:")
    estimate = runs.estimate_for(actor, agent.id, RunRequest(repeat=repeat)) if repeat > 1 else standing.estimate
    cost, check, note = runs.estimate_sentence(actor, estimate, confirms=offer_check), False, ""
    if offer_check:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                st.markdown(f"**{md(state)}**")
                st.caption(md(cost))
            if outside:
                # A note is for one agent's next check only.
                key = f"note-{agent.id}-{standing.last and standing.last.run.id}"
                note = st.text_input(
                    "What changed?", key=key, placeholder="New returns policy", width=240, max_chars=500
                )
            check = st.button("Check changes", type="primary", icon=":material/published_with_changes:")
    else:
        st.caption(md(f"{state} {cost}"))
    if run_all or check:
        run_controls.start(actor, agent, RunRequest(repeat=repeat, changed=check, note=note))


def _not_the_whole_picture(standing: Standing, shown: Run) -> None:
    if standing.last is None or (whole := standing.last.run).id == shown.id:
        return
    if shown.job != "chats":
        what = "a second opinion on saved chats"
    elif not shown.whole:
        what = "a run of some tests only"
    else:
        what = "an earlier run" if shown.id < whole.id else "an unfinished run"
    label = f"This is {what}. See the latest run of all tests ({md(whole.tally.sentence)})"
    link("results", label, "arrow_forward", agent=whole.subject_id, run=whole.id)
