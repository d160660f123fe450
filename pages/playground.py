"""Chatting with the agent by hand."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.records.chat import Message, handoff_in
from core.records.errors import RehearsalError
from core.records.saved import SavedAgent
from core.records.text import listed, shorten
from core.workspace import Actor, handoffs, playground
from core.workspace.playground import Chat
from pages.parts import test_editor, text, widgets
from pages.parts.screens import link
from pages.parts.text import md


def draw(actor: Actor, agent: SavedAgent) -> None:
    own = agent.settings.runs_elsewhere
    tools = "This bot's own tools are real." if own else "Tools are simulated, as in a test."
    buttons = widgets.heading("Playground", f"{tools} Each reply counts as a message.")
    # Held here, a reply is kept even if a click interrupts the screen while it is awaited.
    chats: dict[str, Chat] = st.session_state.setdefault("playground", {})
    if result_id := st.query_params.pop("result", None):
        opened = playground.from_result(actor, result_id)
        chats[opened.agent_id] = opened
    talk, side = st.columns([3, 1], gap="large")
    with side:
        chat = chats[agent.id] = _circumstances(actor, agent, chats.get(agent.id) or Chat(agent.id))
    ask_again = _buttons(actor, chats, chat, buttons)
    with talk:
        shown = st.container(height=480, autoscroll=True).empty()
        _show(shown, chat)
        with st.container():
            _footnotes(chat, closed := playground.why_closed(actor, chat))
        key = f"playground-message-{agent.id}"
        if refused := st.session_state.pop("playground_refused", ""):
            st.session_state[key] = refused
        typed = st.chat_input("Write as the customer", key=key, disabled=bool(closed), submit_mode="disable")
        if typed or ask_again:
            _send(actor, chats, shown, chat if typed else chat.emptied(), typed or "")


def _circumstances(actor: Actor, agent: SavedAgent, chat: Chat) -> Chat:
    situation = chat.situation
    hint = "Optional. The agent is given this customer's notes, and a handoff goes to the inbox under this id."
    customer_id = st.text_input("Customer id", chat.customer_id, 200, f"customer-{chat.id}", help=hint).strip()
    if note := (customer_id and handoffs.note_for(actor, agent.id, customer_id)) or situation.customer_note:
        st.caption(md(f"The agent is told: {note}"))
    if any(action.read_only for action in agent.settings.actions):
        hint = "Really calls actions that only look something up. The rest stay simulated."
        allowed = st.toggle("Allow read-only actions", situation.allow_read_only_actions, f"real-{chat.id}", hint)
        situation = situation.but(allow_read_only_actions=allowed)
    if stated := [*situation.tool_results, *situation.tool_failures]:
        st.caption(
            md(f"These tools give the answers written in the test, until you start a new chat: {listed(stated)}.")
        )
    return replace(chat, customer_id=customer_id, situation=situation)


def _buttons(actor: Actor, chats: dict[str, Chat], chat: Chat, place: DeltaGenerator) -> bool:
    """Returns whether to ask again."""
    if not chat.said:
        return False
    if place.button("New chat", icon=":material/add:"):
        chats[chat.agent_id] = Chat(chat.agent_id, customer_id=chat.customer_id)
        st.rerun()
    hint = "Sends the same messages in a new chat, to the agent as it is now."
    again = place.button("Ask again", icon=":material/replay:", help=hint)
    if place.button("Save as test", type="primary"):
        test_editor.open_with(chat.agent_id, playground.as_test(actor, chat))
    return again


def _show(place: DeltaGenerator, chat: Chat, asking: str = "") -> None:
    transcript = [*chat.transcript, *([Message(role="customer", text=asking)] if asking else [])]
    with place.container():
        if transcript:
            text.chat(transcript)
        else:
            st.caption("Write below, as a customer would. A chat worth keeping can be saved as a test.")


def _footnotes(chat: Chat, closed: str) -> None:
    if cause := st.session_state.pop("playground_trouble", "") or chat.cut_short_by:
        st.error(md(cause), icon=":material/error:")
    if chat.unsent:
        messages = listed([f'"{shorten(message, 80)}"' for message in chat.unsent], 5)
        st.caption(md(f"Not sent: {messages}. Ask again sends every message, from the start."))
    if closed:
        st.info(md(closed), icon=":material/info:")
    if chat.recorded and handoff_in(chat.transcript):
        link("handoffs", "Open the handoff inbox", "support_agent", agent=chat.agent_id, view="Inbox")


def _send(actor: Actor, chats: dict[str, Chat], shown: DeltaGenerator, chat: Chat, typed: str) -> None:
    for message in [typed] if typed else chat.unsent:
        _show(shown, chat, message)
        try:
            with st.spinner("The agent is answering…"):
                chat = chats[chat.agent_id] = playground.say(actor, chat, message)
        except RehearsalError as error:
            st.session_state.update(playground_trouble=str(error), playground_refused=typed)
            break
        if chat.cut_short_by or handoff_in(chat.transcript):
            break
    st.rerun()
