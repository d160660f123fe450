"""Connecting a model service and choosing its models, in Settings."""

import streamlit as st

from core.records.models import ModelNames
from core.workspace import Actor, model_service
from core.workspace.model_service import InUse, ServiceForm
from pages.parts import widgets

_USUAL_URL = "https://api.openai.com/v1"
_ROLES = {"customer": "Customer", "agent": "Agent", "judge": "Judge", "handoff": "Handoff triggers"}


def draw(actor: Actor, now: InUse) -> None:
    if now.source in ("nothing", "local"):
        _address_and_key(actor, now)
    else:
        _models(actor, now)
        with st.expander("Change the address or key"):
            _address_and_key(actor, now)
    if now.can_forget:
        _forget(actor, now)


def _address_and_key(actor: Actor, now: InUse) -> None:
    problems = widgets.Problems()
    # A new form after each success, so that the key does not stay in the page.
    with st.form(f"service-{st.session_state.setdefault('services-connected', 0)}", border=False):
        url = st.text_input(
            "Address",
            now.saved_url or _USUAL_URL,
            help="For Ollama: `http://localhost:11434/v1`. For vLLM: `http://localhost:8000/v1`.",
        )
        problems.beside("url")
        kept = "Leave empty to keep the saved key. A new address needs its own."
        key = st.text_input(
            "Key",
            type="password",
            autocomplete="off",
            placeholder=kept if now.has_saved_key else "Paste it here. Ollama needs none.",
        )
        problems.beside("key")
        model = st.text_input("Model (optional)", placeholder="Leave empty to pick from the service's list")
        problems.beside("model")
        connecting = st.form_submit_button("Connect", type="primary")
    if connecting:
        with problems.shown():
            with st.spinner("Connecting…"):
                model_service.connect(actor, ServiceForm.parse({"url": url, "key": key, "model": model}))
            st.session_state["services-connected"] += 1
            widgets.done("Connected.")


def _models(actor: Actor, now: InUse) -> None:
    def pick(role: str, label: str, if_empty: str) -> str:
        current = getattr(now.names, role)
        options = list(dict.fromkeys(filter(None, [*now.offered, current])))
        key = f"model-{role}-{now.server}-{current}"
        # Through the session, as a choice that is given directly cannot be cleared.
        st.session_state.setdefault(key, current or None)
        return st.selectbox(label, options, None, key=key, placeholder=if_empty, accept_new_options=True) or ""

    problems = widgets.Problems()
    with st.form("models", border=False):
        names = {"default": pick("default", "Model for every role", "Choose one, or type its name")}
        problems.beside("default")
        with st.expander("A different model for one role", any(getattr(now.names, role) for role in _ROLES)):
            for column, (role, label) in zip([*st.columns(2)] * 2, _ROLES.items(), strict=True):
                with column:
                    names[role] = pick(role, label, "The same")
            st.caption("An agent that names its own model keeps it.")
        with st.container(horizontal=True):
            saving = st.form_submit_button("Save", type="primary")
            listing = st.form_submit_button("Refresh the list" if now.offered else "List its models")
    with problems.shown():
        if saving:
            with st.spinner("Trying each model…"):
                model_service.choose_models(actor, ModelNames.parse(names))
            widgets.done("Saved. Each model answered.")
        if listing:
            model_service.list_models(actor)
            widgets.done("The list is up to date.")


def _forget(actor: Actor, now: InUse) -> None:
    def forget() -> str:
        model_service.forget(actor)
        return "Removed."

    going_back = now.environment_has_one and now.source != "local"
    label = "Go back to the environment's" if going_back else "Remove the saved service"
    if st.button(label, type="tertiary", icon=":material/link_off:"):
        widgets.confirm(f"{label}?", "The address, key and models saved here are erased.", "Erase them", forget)
