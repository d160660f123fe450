"""Handoffs: who is waiting for a person, and whether the triggers fire at the right moment."""

import streamlit as st

from core.records.saved import SavedAgent
from core.workspace import Actor, handoffs
from pages.parts import handoff_calibration, handoff_chat, handoff_inbox, handoff_triggers, widgets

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
    tabs = st.tabs(list(_VIEWS), key="view", on_change="rerun", bind="query-params")
    for tab, draw_view in zip(tabs, _VIEWS.values(), strict=True):
        if tab.open:
            with tab:
                draw_view(actor, agent)
