"""Who is signed in, in this browser tab."""

import json

import streamlit as st

from core.api.browser import SESSION_PATH, TICKET_HEADER, cookie_name
from core.records.errors import SignedOut
from core.records.people import Person
from core.workspace import Actor, Workspace

_SECONDS_BETWEEN_LOOKS = 2


def token(workspace: Workspace) -> str:
    return st.context.cookies.get(cookie_name(workspace), "")


def actor(workspace: Workspace) -> Actor | None:
    candidate = Actor(workspace, token(workspace))
    return candidate if _person(candidate) else None


def sign_in(ticket: str, go_to: str | None = None) -> None:
    st.session_state["signing_in"] = ticket, go_to
    st.rerun()


def finish_signing_in() -> bool:
    """Only an HTTP response can set a cookie that scripts cannot read, so the browser asks for it and reloads."""
    if "signing_in" not in st.session_state:
        return False
    ticket, go_to = st.session_state["signing_in"]
    request = json.dumps({"method": "POST", "headers": {TICKET_HEADER: ticket}})
    then = f"location.replace({json.dumps(go_to)})" if go_to else "location.reload()"
    script = f"<script>fetch('{SESSION_PATH}', {request}).then(() => {then})</script>"
    st.html(script, unsafe_allow_javascript=True)
    st.caption("Signing you in…")
    return True


@st.fragment(run_every=_SECONDS_BETWEEN_LOOKS)
def watch(signed_in: Actor, as_drawn: Person) -> None:
    """Draws the screen again when this person is signed out or given another role, even in an idle tab."""
    if _person(signed_in) != as_drawn:
        st.rerun()


def _person(candidate: Actor) -> Person | None:
    try:
        return candidate.person
    except SignedOut:
        return None
