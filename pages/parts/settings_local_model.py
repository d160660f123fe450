"""The built-in local model, in Settings."""

import streamlit as st

from core.workspace import Actor, local_model
from core.workspace.local_model import Offer
from core.workspace.model_service import InUse
from pages.parts import widgets
from pages.parts.text import md

_LOOKED_UP = "local-model-looked-up"


def draw(actor: Actor, now: InUse) -> None:
    offer = st.session_state.get(_LOOKED_UP) or local_model.offer(actor)
    if now.source == "local":
        _in_use(actor, now)
        with st.expander("Use another model", _LOOKED_UP in st.session_state):
            _offer(actor, offer)
            _look_up(actor)
    else:
        _offer(actor, offer)
        with st.expander("Use another model", _LOOKED_UP in st.session_state):
            _look_up(actor)


def _offer(actor: Actor, offer: Offer) -> None:
    source = f"from {offer.model.repository} on Hugging Face" if offer.model.repository else "from a file"
    st.markdown(f"**{md(offer.model.name)}**, {md(source)}")
    with st.container(horizontal=True, gap="large"):
        st.metric("Download", offer.download or "None", width="content")
        st.metric("Memory needed, about", offer.memory, width="content")
        st.metric("This computer has", offer.memory_here, width="content")
    st.caption("It is much slower than a model service. It takes the judge check before it may judge.")
    if offer.refusal:
        widgets.toned("bad", offer.refusal)
    elif st.button("Download and use it" if offer.download else "Use it", type="primary"):
        with widgets.refusals_shown():
            local_model.set_up(actor, offer.model)
            st.session_state.pop(_LOOKED_UP, None)
            st.rerun()


def _look_up(actor: Actor) -> None:
    with st.form("look-up", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "A Hugging Face name, or the path of a .gguf file", placeholder="Empty for the recommended model"
        )
        looking = st.form_submit_button("Look it up")
    if looking:
        with widgets.refusals_shown():
            st.session_state[_LOOKED_UP] = local_model.offer(actor, name.strip())
            st.rerun()


def _in_use(actor: Actor, now: InUse) -> None:
    def stop() -> str:
        local_model.stop_using(actor)
        return "The local model is stopped."

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("It starts by itself when a chat needs it, also after a restart.", width="stretch")
        stopping = st.button("Stop using it")
    if stopping:
        then = "Chats then go to the model service." if now.saved_url or now.environment_has_one else ""
        consequence = f"A run that is using it ends in errors. Its file is kept. {then}"
        widgets.confirm("Stop using the local model?", consequence, "Stop it", stop)
