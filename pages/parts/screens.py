"""The screens, and getting from one to another."""

from dataclasses import dataclass

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from core.records.people import Role


@dataclass(frozen=True)
class Screen:
    """Drawn by `draw(actor)` in pages/<name>.py, or by `draw(actor, agent)` if it is about one agent."""

    name: str
    title: str
    icon: str
    section: str
    role: Role = "viewer"
    about_one_agent: bool = False


SCREENS = {
    screen.name: screen
    for screen in (
        Screen("overview", "Overview", "space_dashboard", "top"),
        Screen("results", "Results", "fact_check", "agent", about_one_agent=True),
        Screen("tests", "Tests", "checklist", "agent", about_one_agent=True),
        Screen("knowledge", "Knowledge", "menu_book", "agent", about_one_agent=True),
        Screen("agent", "Agent", "smart_toy", "agent", about_one_agent=True),
        Screen("history", "History", "monitoring", "agent", about_one_agent=True),
        Screen("versions", "Versions", "history", "agent", about_one_agent=True),
        Screen("playground", "Playground", "forum", "agent", "editor", about_one_agent=True),
        Screen("review", "Review", "rate_review", "agent", about_one_agent=True),
        Screen("handoffs", "Handoffs", "support_agent", "agent", about_one_agent=True),
        Screen("prompts", "Prompts", "short_text", "workspace"),
        Screen("people", "People", "group", "workspace", "admin"),
        Screen("settings", "Settings", "settings", "workspace", "admin"),
        Screen("result", "Result", "chat", "unlisted"),
        Screen("new_agent", "New agent", "add", "unlisted", "editor"),
    )
}


def page(name: str) -> StreamlitPage:
    """Only an address: `navigation.draw` checks the role and draws the screen."""
    screen = SCREENS[name]
    icon = f":material/{screen.icon}:"
    return st.Page(lambda: None, title=screen.title, icon=icon, url_path=name, default=name == "overview")


def go(name: str, **query: str) -> None:
    """Leaves this screen for another. `agent=<id>` also changes the chosen agent."""
    st.switch_page(page(name), query_params=query)


def link(name: str, label: str, icon: str = "", **query: str) -> None:
    """`label` is Markdown. It is a real link, so it can be copied or opened in a new tab."""
    st.page_link(page(name), label=label, icon=f":material/{icon}:" if icon else "", query_params=query)


def article_address(agent_id: str, title: str, article_id: str) -> dict[str, str]:
    """One for each article, because its unsaved text is found by it."""
    return {"agent": agent_id, "article": title} | ({"id": article_id} if article_id else {})
