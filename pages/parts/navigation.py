"""The sidebar, and drawing the chosen screen for someone who is signed in."""

from importlib import import_module
from pathlib import Path

import streamlit as st

from core.records.people import Person
from core.records.saved import SavedAgent
from core.workspace import Actor, agents
from pages.parts import account, scrolling, session, widgets
from pages.parts.screens import SCREENS, Screen, go, link, page

ICON = str(Path(__file__).with_name("icon.svg"))


def chosen_screen() -> Screen:
    """Every address is known even to a signed-out visitor, so that a link survives signing in."""
    chosen = st.navigation([page(name) for name in SCREENS], position="hidden")
    chosen.run()
    screen = SCREENS[chosen.url_path or "overview"]
    st.set_page_config(page_title=f"{screen.title} · Rehearsal")
    return screen


def draw(actor: Actor, screen: Screen) -> None:
    person = actor.person
    with st.sidebar:
        agent = _sidebar(actor, person, screen)
        session.watch(actor, person)
    scrolling.open_at_top(screen.name, agent.id if agent else "")
    widgets.show_said()
    if not person.can(screen.role):
        widgets.empty(f"{screen.title} is for {screen.role}s", "Ask an admin if you need it.")
    elif not screen.about_one_agent:
        import_module(f"pages.{screen.name}").draw(actor)
    elif agent:
        # In the address, so that a reload or a copied link opens the same agent.
        if st.query_params.get("agent") != agent.id:
            st.query_params["agent"] = agent.id
        import_module(f"pages.{screen.name}").draw(actor, agent)
    elif screen.name == "results" and import_module("pages.results").draw_without_its_agent(actor):
        return
    elif st.query_params.get("agent"):
        with widgets.empty("This agent is no longer here", "It was deleted, or the link is wrong."):
            link("overview", "Go to Overview", "space_dashboard")
    else:
        with widgets.empty("No agents yet", "An agent is the chatbot that you want to test. An editor can add one."):
            if person.can("editor"):
                link("new_agent", "New agent", "add")


def _sidebar(actor: Actor, person: Person, screen: Screen) -> SavedAgent | None:
    st.logo(ICON)
    _links(person, "top")
    agent = _agent_picker(actor, screen)
    if agent:
        _links(person, "agent", agent=agent.id)
    _links(person, "workspace")
    account.menu(actor, person)
    return agent


def _links(person: Person, section: str, **query: str) -> None:
    with st.container(gap="xsmall"):
        for screen in SCREENS.values():
            if screen.section == section and person.can(screen.role):
                link(screen.name, screen.title, screen.icon, **query)


def _agent_picker(actor: Actor, screen: Screen) -> SavedAgent | None:
    by_id = {agent.id: agent for agent in agents.every(actor)}
    if not by_id:
        return None
    last = st.session_state.get("agent_id")
    # No other agent stands in for one that the address names: a click meant for it would land on that other.
    current = st.query_params.get("agent") or (last if last in by_id else next(iter(by_id)))
    if agent := by_id.get(current):
        st.session_state["agent_id"] = current
    picked = st.selectbox(
        "Agent",
        list(by_id),
        index=list(by_id).index(current) if agent else None,
        format_func=lambda agent_id: by_id[agent_id].name,
        placeholder="Choose an agent",
        label_visibility="collapsed",
    )
    if picked and picked != current:
        go(screen.name if screen.about_one_agent else "results", agent=picked)
    return agent
