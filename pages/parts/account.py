"""One's own account."""

import streamlit as st

from core.records.people import Person
from core.workspace import Actor, people, sign_in
from pages.parts import session
from pages.parts.text import md
from pages.parts.widgets import Problems


def menu(actor: Actor, person: Person) -> None:
    label = md(f"{person.name} ({person.role})")
    match st.menu_button(label, ["Change password", "Sign out"], icon=":material/account_circle:", width="stretch"):
        case "Change password":
            _change_password(actor)
        case "Sign out":
            sign_in.sign_out(actor)
            st.session_state.clear()
            st.rerun()


@st.dialog("Change password")
def _change_password(actor: Actor) -> None:
    problems = Problems()
    with st.form("own-password", border=False):
        current = st.text_input("Current password", type="password", autocomplete="current-password")
        new = st.text_input("New password", type="password", autocomplete="new-password")
        problems.beside("password")
        st.caption("This signs you out everywhere else.")
        if st.form_submit_button("Change password", type="primary"):
            with problems.shown():
                session.sign_in(people.change_own_password(actor, current, new))
