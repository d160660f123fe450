"""Overview: each agent's current state."""

import streamlit as st

from core.records.run import RunRequest
from core.records.saved import SavedAgent
from core.workspace import Actor, agents, runs
from pages.parts import run_controls, widgets
from pages.parts.screens import go, link
from pages.parts.text import md


def draw(actor: Actor) -> None:
    with widgets.heading("Overview", "How each agent did in its latest run of all tests."):
        if actor.person.can("editor") and st.button("New agent", icon=":material/add:"):
            go("new_agent")
    for agent in agents.every(actor):
        with st.container(border=True):
            _agent(actor, agent)


def _agent(actor: Actor, agent: SavedAgent) -> None:
    unchecked, last = agents.unchecked_edits(actor, agent), runs.latest_whole(actor, agent.id)
    st.subheader(md(agent.name), anchor=False)
    if last:
        report = runs.report(actor, last.id)
        widgets.toned(report.tone, f"{report.headline} {last.tally.sentence}.")
    st.caption(md(run_controls.state_of_checking(agent, unchecked, last)))
    if (
        unchecked
        and actor.person.can("editor")
        and st.button("Check changes", key=f"check-{agent.id}", type="primary")
    ):
        run_controls.start(actor, agent, RunRequest(changed=True))
    link("results", "See results", "arrow_forward", agent=agent.id)
