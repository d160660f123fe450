"""All that a signed-out visitor sees: the sign-in form, or the form that a link opens."""

import secrets

import streamlit as st

from core.records.errors import NotFound
from core.workspace import Workspace, sign_in
from pages.parts import session
from pages.parts.navigation import ICON
from pages.parts.text import md
from pages.parts.widgets import Problems, refusals_shown

LINK = "link"
"""The query parameter that holds an invitation or a password reset."""


def draw(workspace: Workspace) -> None:
    with st.container(horizontal_alignment="center"), st.container(width=420):
        st.space("medium")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.image(ICON, width=40, alt="")
            st.title("Rehearsal", anchor=False)
        st.caption("Know whether your chatbot still works after a change.")
        if token := st.query_params.get(LINK):
            _link_form(workspace, token)
        elif sign_in.has_owner(workspace):
            _sign_in_form(workspace)
        else:
            st.info("Nobody has an account yet. Open the one-time link that Rehearsal printed when it started.")


def _sign_in_form(workspace: Workspace) -> None:
    # Imported at the top of the app, its cookie component would break.
    from streamlit_authenticator import Authenticate

    def check(name: str, password: str, *_: object, **__: object) -> bool:
        with refusals_shown():
            session.sign_in(sign_in.with_password(workspace, name, password))
        return False

    # Its own cookie cannot be revoked and its count of wrong passwords is lost at each rerun, so the
    # form is its own and the check is ours.
    authenticator = Authenticate(
        {"usernames": {}}, cookie_key=secrets.token_hex(), cookie_expiry_days=0, login_sleep_time=0
    )
    authenticator.authentication_controller.login = check
    authenticator.login(fields={"Form name": "Sign in", "Username": "Name", "Password": "Password", "Login": "Sign in"})
    st.caption("Forgot your password? An admin can give you a link to set a new one.")


def _link_form(workspace: Workspace, token: str) -> None:
    try:
        link = sign_in.link(workspace, token)
    except NotFound as error:
        st.warning(md(str(error)))
        st.markdown('<a href="/" target="_self">Go to sign-in</a>', unsafe_allow_html=True)
        return
    problems, name = Problems(), link.label
    with st.form("link"):
        if link.role:
            st.subheader(f"Create your account ({link.role})", anchor=False)
            name = st.text_input("Name", autocomplete="username", help="You sign in with this name.")
            problems.beside("name")
        else:
            st.subheader(md(f"New password for {name}"), anchor=False)
        hint = f"At least {sign_in.SHORTEST_PASSWORD} characters"
        password = st.text_input("Password", type="password", autocomplete="new-password", placeholder=hint)
        problems.beside("password")
        if st.form_submit_button("Create account" if link.role else "Set password", type="primary"):
            with problems.shown():
                session.sign_in(sign_in.use_link(workspace, token, name, password), go_to="/")
