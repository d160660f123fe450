"""Settings: models, limits, secrets and API tokens."""

from importlib import import_module

import streamlit as st

from core.workspace import Actor
from pages.parts import widgets

# Each is drawn by pages/parts/settings_<name>.py.
SECTIONS = {"Models": "models", "Limits": "limits", "Secrets and web search": "secrets", "API tokens": "tokens"}


def draw(actor: Actor) -> None:
    widgets.heading("Settings", "These apply to every agent in this workspace.")
    tabs = st.tabs(list(SECTIONS), key="settings-tab", on_change="rerun", width=860)
    for tab, name in zip(tabs, SECTIONS.values(), strict=True):
        if tab.open:
            with tab:
                import_module(f"pages.parts.settings_{name}").draw(actor)
