"""Creating an agent."""

import streamlit as st

from core.records.agent import AgentSettings, AgentSpec
from core.records.base import Json
from core.workspace import Actor, agents
from pages.parts import agent_files, widgets
from pages.parts.agent_forms import basics, bot
from pages.parts.agent_forms.fields import Draft, Fields
from pages.parts.screens import go

_EXISTING, _BUILT_HERE = "My existing bot", "One built here"
_CAPTIONS = {_EXISTING: "Tests talk to a test copy of it.", _BUILT_HERE: "From your instructions and articles."}


def draw(actor: Actor) -> None:
    buttons = widgets.heading("New agent", "An agent is the chatbot that you want to test.")
    if buttons.button("Import a ZIP", icon=":material/upload:"):
        agent_files.import_agent(actor)
    blank = Draft("new_agent", "", AgentSettings.parse({"name": "New bot"}))
    draft: Draft = st.session_state.setdefault(blank.place, blank)
    # A curl example gives the draft a new key, and must not clear the name.
    key = draft.held.setdefault("first_key", draft.key)
    choice = st.radio(
        "Your existing bot, or one built here?",
        list(_CAPTIONS),
        None,
        captions=list(_CAPTIONS.values()),
        horizontal=True,
        key=f"{key}-way",
        persist_state="session",
    )
    if choice == _BUILT_HERE:
        _built_here(actor, draft, key)
    elif choice == _EXISTING and actor.person.can("admin"):
        _existing(actor, draft, key)
    elif choice:
        widgets.empty("An admin connects it", "Only admins choose where messages are sent. You can then test it.")


def _built_here(actor: Actor, draft: Draft, key: str) -> None:
    fields = Fields({}, f"{key}-built-here", draft=draft)
    fields.line("name", "Name", "Website helper")
    if fields.choice("kind", "Answers come from", basics.BUILT_HERE) == "llm":
        fields.lines("instructions", "Instructions", "You answer for a bicycle shop. Be brief and friendly.")
    if st.button("Create agent", type="primary"):
        with fields.problems.shown():
            agent_id = _create(actor, fields.typed, "Now give it some articles.")
            draft.close()
            go("knowledge", agent=agent_id)


def _existing(actor: Actor, draft: Draft, key: str) -> None:
    st.markdown("**Ask whoever runs your bot for a curl example**, and paste it below. It fills in the form for you.")
    fields = Fields({}, f"{key}-existing", draft=draft)
    name = fields.line("name", "Name", "Website bot")
    read = bot.draw(actor, draft, fields.problems, name)
    if st.button("Create agent", type="primary"):
        with fields.problems.shown():
            agent_id = _create(actor, {"name": name, **read()}, "Now give it a test.")
            draft.close()
            go("tests", agent=agent_id)


def _create(actor: Actor, values: Json, next_step: str) -> str:
    agent = agents.create(actor, AgentSpec.parse({"settings": AgentSettings.parse(values)}))
    widgets.say_next(f'Created "{agent.name}". {next_step}')
    return agent.id
