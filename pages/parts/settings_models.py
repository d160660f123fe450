"""Which models play the roles, in Settings."""

import streamlit as st

from core.records.text import listed
from core.workspace import Actor, background, judge_check, local_model, model_service
from core.workspace.model_service import InUse
from pages.parts import settings_local_model, settings_service, widgets
from pages.parts.text import ago, md

_SERVICE, _LOCAL = "A model service", "The built-in local model"


def draw(actor: Actor) -> None:
    now, progress = model_service.in_use(actor), background.progress(actor)
    _state(actor, now, busy=bool(progress.step))
    if progress.step:
        _follow(actor, now)
        return
    if progress.failure:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            widgets.toned("bad", progress.failure)
            st.button("Dismiss", on_click=background.cancel, args=[actor])
    st.subheader("Change the model" if now.names.default else "Connect a model", anchor=False)
    where = st.radio(
        "Where the models run",
        [_SERVICE, _LOCAL],
        index=int(now.source == "local"),
        captions=["OpenAI, Ollama, vLLM or another like them", "Needs no key, and runs on this computer"],
        horizontal=True,
        label_visibility="collapsed",
    )
    with st.container(border=True):
        (settings_local_model if where == _LOCAL else settings_service).draw(actor, now)


def _state(actor: Actor, now: InUse, *, busy: bool) -> None:
    if now.source == "nothing":
        st.info(
            "No model is connected. Tests with exact messages and rule checks run without one; "
            "an AI customer, an AI agent and success criteria need one.",
            icon=":material/info:",
        )
    elif not now.names.default:
        widgets.toned("unsure", f"Connected to {now.server}. Choose one of its models below.")
    else:
        with st.container(border=True):
            _in_use(actor, now, busy=busy)
            _judge(actor, now, busy=busy)


def _in_use(actor: Actor, now: InUse, *, busy: bool) -> None:
    own = [f"{md(name)} as the {role}" for role, name in now.names if name and role != "default"]
    where = {
        "local": f"On this computer. A usual test takes about {local_model.usual_test_time(actor)}.",
        "environment": f"At {now.server}, set by this computer's environment variables.",
        "settings": f"At {now.server}.",
    }[now.source]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(gap=None):
            st.markdown(
                f"**{md(now.names.default)}** plays every role" + (f", except for {listed(own)}." if own else ".")
            )
            st.caption(md(where))
        testing = st.button("Test the connection", disabled=busy, width=180)
    if testing:
        with widgets.refusals_shown():
            with st.spinner("Asking…"):
                answered = model_service.try_connection(actor)
            widgets.toned("good", f"It works: {listed(answered)} answered.")


def _judge(actor: Actor, now: InUse, *, busy: bool) -> None:
    checked, local = judge_check.score_now(actor), now.source == "local"
    about = "It is given chats with obvious verdicts, in English and French."
    if checked is None:
        said = "The judge has not been checked." + " It may not judge until it passes." * local
    else:
        score = checked.score
        mark = widgets.verdict_badge("pass" if score.passed else "fail")
        said = f"{mark} {md(score.sentence)}"
        barred = "It may not judge, so only rule checks give verdicts." if local else "Do not rely on its verdicts."
        about = f"Checked {ago(checked.at)}. {'' if score.passed else barred}"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(gap=None):
            st.markdown(said)
            st.caption(about)
        checking = st.button("Check the judge", disabled=busy, width=180)
    if checking:
        with widgets.refusals_shown():
            judge_check.start(actor)
            st.rerun()


@st.fragment(run_every=1)
def _follow(actor: Actor, as_drawn: InUse) -> None:
    progress = background.progress(actor)
    if not progress.step or model_service.in_use(actor) != as_drawn:
        st.rerun()
    with st.container(border=True):
        st.progress(progress.share, md(progress.step + (f": {progress.share:.0%}" if progress.share else "…")))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("This goes on if you leave the page.", width="stretch")
            st.button("Cancel", on_click=background.cancel, args=[actor])
