"""API tokens, in Settings."""

import streamlit as st

from core.records.people import ROLES
from core.workspace import Actor, people
from pages.parts import widgets
from pages.parts.text import md, when


def draw(actor: Actor) -> None:
    st.caption("A token lets a CI job or your help centre update articles, start a check and fetch its report.")
    problems = widgets.Problems()
    with st.form("new-token", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input("What it is for", placeholder="Nightly check")
            role = st.selectbox("Role", ROLES[:-1], 1, str.capitalize, width=130)
            submitted = st.form_submit_button("Make a token")
        problems.beside("name")
    if submitted:
        with problems.shown():
            st.code(people.create_api_token(actor, name, role), language=None)
            st.caption("Copy it now: it is not shown again.")
    for token in people.api_tokens(actor):
        with widgets.row(token.hash):
            st.markdown(f"**{md(token.label)}** · {token.role} · made {when(token.created_at)}", width="stretch")
            if st.button("Revoke", key=f"revoke-{token.hash}"):
                people.revoke(actor, token)
                widgets.done(f'"{token.label}" no longer works.')
