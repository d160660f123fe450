"""Handoffs: who is waiting for a person, and whether the triggers fire at the right moment."""

from collections.abc import Sequence

import streamlit as st
from streamlit.elements.lib.mutable_tab_container import TabContainer

from core.records.base import new_id
from core.records.saved import SavedAgent
from core.workspace import Actor, handoffs
from pages.parts import handoff_calibration, handoff_chat, handoff_inbox, handoff_triggers, widgets

_LAST_OPEN = "handoffs-tab"
_VIEWS = {
    "Inbox": handoff_inbox.draw,
    "Customer notes": handoff_inbox.draw_notes,
    "Calibration": handoff_calibration.draw,
    "Triggers": handoff_triggers.draw,
}


def draw(actor: Actor, agent: SavedAgent) -> None:
    if chat_id := st.query_params.get("chat"):
        handoff_chat.draw(actor, agent, chat_id)
        return
    buttons = widgets.heading("Handoffs", f"{agent.name} · {handoffs.count(actor, agent.id):,} waiting")
    if actor.person.can("editor") and buttons.button("Upload chats", icon=":material/upload:"):
        handoff_inbox.upload(actor, agent)
    for tab, draw_view in zip(_tabs(), _VIEWS.values(), strict=True):
        if tab.open:
            with tab:
                draw_view(actor, agent)


def _tabs() -> Sequence[TabContainer]:
    """The address says which is open. The browser reopens a key's last tab, so a link to another needs a new key."""
    wanted = view if (view := st.query_params.get("view", "")) in _VIEWS else "Inbox"
    # Another default would make it another widget, and a quick second click would reach one that is gone.
    last, first, key = st.session_state.get(_LAST_OPEN, ("", "", ""))
    if wanted != last or key not in st.session_state:
        _, first, key = st.session_state[_LAST_OPEN] = wanted, wanted, new_id()

    def follow() -> None:
        st.query_params["view"] = st.session_state[key]
        st.session_state[_LAST_OPEN] = st.session_state[key], first, key

    return st.tabs(list(_VIEWS), default=first, key=key, on_change=follow)
