"""The agent's settings: everything in agent.yaml."""

from collections.abc import Callable

import streamlit as st

from core.agents import refusal_to_run
from core.records.agent import KIND_LABELS
from core.records.saved import SavedAgent
from core.records.text import counted, listed
from core.workspace import Actor, agents, handoffs, limits, secrets
from pages.parts import agent_files, widgets
from pages.parts.agent_forms import actions, basics, bot, lists, missing_tools, procedures, saving
from pages.parts.agent_forms.fields import Draft
from pages.parts.screens import link

_FORMS = {
    "Connection": ["connection"],
    "Basics": ["basics"],
    "Tools": ["tools", "actions", "forms"],
    "Procedures": ["procedures"],
    "Manage": ["manage"],
}


def draw(actor: Actor, agent: SavedAgent) -> None:
    settings = agent.settings
    with widgets.heading("Agent", f"{agent.name} · {KIND_LABELS[settings.kind]} · version {agent.version}"):
        # Up here, where its coming and going moves nothing under the pointer.
        mark = st.empty()
        if not settings.runs_elsewhere:
            link("handoffs", "Handoff triggers", "support_agent", agent=agent.id, view="Triggers")
        if actor.person.can("editor"):
            link("playground", "Try it", "forum", agent=agent.id)
            link("new_agent", "New agent", "add")
    with st.container():
        _notices(actor, agent)
    tabs: dict[str, Callable[[Actor, SavedAgent], None]] = {"Basics": basics.draw}
    if settings.runs_elsewhere:
        tabs = {"Connection": _connection, **tabs}
    if settings.kind in ("llm", "openai"):
        tabs |= {"Tools": _tools, "Procedures": _procedures}
    tabs["Manage"] = _manage
    # All are drawn, so that changing tabs loses nothing that was typed.
    for tab, draw_tab in zip(st.tabs(list(tabs)), tabs.values(), strict=True):
        with tab:
            draw_tab(actor, agent)
    if unsaved := [tab for tab in tabs if any(_has_work(actor, agent, form) for form in _FORMS[tab])]:
        mark.markdown(f":orange-badge[:material/edit_note: Not saved: {listed(unsaved)}]", width="content")


def _has_work(actor: Actor, agent: SavedAgent, form: str) -> bool:
    draft = Draft.begun(actor, agent, form)
    return bool(draft and draft.has_work)


def _notices(actor: Actor, agent: SavedAgent) -> None:
    if refusal_to_run(agent.settings):
        widgets.toned("unsure", "This bot cannot be tested until an admin states that it is a test instance.")
    if missing := secrets.missing(actor, agent.settings):
        widgets.toned(
            "unsure", f"It needs a secret that is not set: {listed(missing)}. An admin can add it in Settings."
        )
    missing_tools.notice(actor, agent)
    if actor.person.can("editor") and agents.unchecked_edits(actor, agent):
        link("results", "Some changes are not checked yet. Check them", "fact_check", agent=agent.id)


def _connection(actor: Actor, agent: SavedAgent) -> None:
    draft, problems = Draft.of(actor, agent, "connection"), widgets.Problems()
    read = bot.draw(actor, draft, problems, agent.name)
    saving.settings(actor, draft, problems, read, "Save connection")


def _tools(actor: Actor, agent: SavedAgent) -> None:
    st.subheader("Built in", anchor=False)
    basics.draw_tools(actor, agent)
    for title, part in (("Actions", actions.ACTIONS), ("Forms", actions.FORMS)):
        with st.container():
            st.subheader(title, anchor=False)
            lists.draw(actor, agent, part)


def _procedures(actor: Actor, agent: SavedAgent) -> None:
    lists.draw(actor, agent, procedures.PROCEDURES)


def _manage(actor: Actor, agent: SavedAgent) -> None:
    draft = Draft.of(actor, agent, "manage")
    fields = draft.fields(actor, draft.opened.as_json())
    left, right = st.columns(2)
    with left:
        fields.line("name", "Name")
    with right:
        hint = "Only an admin can set it. Each reply in a test or the playground is one message."
        capped = fields.locked_if(not actor.person.can("admin"))
        capped.number("monthly_message_cap", "Monthly message cap", "No cap", hint, min_value=0, step=100)
        st.caption(f"{counted(limits.messages_this_month(actor).get(agent.id, 0), 'message')} used this month.")
    saving.settings(actor, draft, fields.problems, lambda: fields.typed, "Save name and cap")
    st.divider()
    agent_files.export_agent(actor, agent)
    if not fields.locked and st.button("Delete this agent", icon=":material/delete:"):

        def delete() -> str:
            agents.delete(actor, agent.id)
            return f'Deleted "{agent.name}".'

        consequence = "Its settings, articles and tests go with it. Past results are kept."
        if chats := agents.saved_chats(actor, agent.id):
            waiting = counted(handoffs.count(actor, agent.id), "open handoff")
            consequence += (
                f"\n\nIts handoff inbox is erased for good: {counted(chats, 'saved chat')} with {waiting}, "
                "and your team's notes on customers."
            )
        widgets.confirm(f'Delete "{agent.name}"?', consequence, "Delete", delete)
