"""Overview: each agent's current state, and the one thing to do about it."""

import streamlit as st

from core.records.agent import KIND_LABELS
from core.records.people import Person
from core.records.text import counted
from core.reports.trends import bars_html
from core.workspace import Actor, jobs, overview
from core.workspace.overview import Standing
from pages.parts import run_controls, trend_schedule, widgets
from pages.parts.screens import go, link
from pages.parts.text import ago, md

_SECONDS_WHEN_IDLE, _SECONDS_WHEN_RUNNING = 3, 1
_AGENTS_A_PAGE = 20


def draw(actor: Actor) -> None:
    stamps, person = overview.stamps(actor), actor.person
    editor = person.can("editor")
    buttons = widgets.heading("Overview", "How each agent did in its latest run of all tests.")
    if not stamps:
        about = "An agent is the chatbot that you want to test: one built here, or one that you already have."
        buttons = widgets.empty("No agents yet", about if editor else f"{about} An editor can add one.")
    if editor and buttons.button("New agent", icon=":material/add:"):
        go("new_agent")
    running = False
    shown = widgets.one_page_of(list(stamps.items()), "agents", _AGENTS_A_PAGE)
    for standing in overview.standings(actor, dict(shown)):
        running = running or standing.running is not None
        with st.container(border=True, key=f"agent-{standing.agent.id}"):
            _card(actor, standing, person)
    if not overview.has_model(actor):
        _no_model(person)
    st.fragment(_watch, run_every=_SECONDS_WHEN_RUNNING if running else _SECONDS_WHEN_IDLE)(actor, stamps)


def _watch(actor: Actor, as_drawn: object) -> None:
    """Draws the screen again when a run starts or ends, or someone changes an agent."""
    if overview.stamps(actor) != as_drawn:
        st.rerun()


def _card(actor: Actor, standing: Standing, person: Person) -> None:
    agent, last = standing.agent, standing.last
    _title(standing)
    if last:
        widgets.toned(last.tone, last.headline)
    if standing.running:
        st.fragment(_progress, run_every=_SECONDS_WHEN_RUNNING)(actor, standing.running.id)
    else:
        _next_step(actor, standing, person)
    if stopped := standing.cut_short:
        label = f"A run was {stopped.status} {ago(stopped.started_at)}"
        link("results", label, "warning", agent=agent.id, run=stopped.id)
    trend_schedule.problem(standing.scheduled)


def _title(standing: Standing) -> None:
    agent, last = standing.agent, standing.last
    facts = [KIND_LABELS[agent.settings.kind], counted(standing.test_count, "test")]
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.subheader(md(agent.name), anchor=False)
            st.caption(md(" · ".join([*facts, f"run {ago(last.run.started_at)}"] if last else facts)))
        if not last:
            return
        with st.container(gap=None, width="content", horizontal_alignment="right"):
            st.markdown(f"**{md(last.run.tally.sentence)}**", width="content")
            if last.movement:
                st.caption(md(f"Since the run before, {last.movement}"), width="content")
        if len(standing.recent) > 1:
            st.html(bars_html(standing.recent), width="content")
        link("results", "Results", "arrow_forward", agent=agent.id, run=last.run.id)


def _progress(actor: Actor, run_id: str) -> None:
    run = jobs.get(actor, run_id)
    run_controls.progress(actor, run)
    link("results", "Watch", "arrow_forward", agent=run.subject_id, run=run.id)


def _next_step(actor: Actor, standing: Standing, person: Person) -> None:
    agent, last = standing.agent, standing.last
    if not standing.test_count:
        st.markdown("No tests yet. A test is a customer with a question, and what a good answer must do.")
        if person.can("editor"):
            link("tests", "Add a test", "add", agent=agent.id)
        return
    # An outside bot may have changed without anyone saying so, so a check is always on offer.
    if not last or standing.has_changes or agent.settings.runs_elsewhere:
        run_controls.offer(actor, standing)
    else:
        st.caption(md(run_controls.state_of_checking(standing)))


def _no_model(person: Person) -> None:
    st.caption(
        "No model is connected. Tests with exact messages and required phrases work without one; "
        "AI customers, AI agents and success criteria need one. "
        f"{'You' if person.can('admin') else 'An admin'} can connect one in Settings."
    )
