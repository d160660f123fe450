"""Secrets and the search service, in Settings. A value can be set or replaced, never read."""

from functools import partial

import streamlit as st

from core.records.base import new_id
from core.records.text import counted, listed
from core.records.tools import SEARCH_URL
from core.workspace import Actor, connecting, secrets
from core.workspace.secrets import ListedSecret
from pages.parts import widgets
from pages.parts.text import md


def draw(actor: Actor) -> None:
    # A new key after each save empties the fields, so that no secret stays on the page.
    key = st.session_state.setdefault("secrets_form", new_id())
    st.subheader("Secrets", anchor=False)
    st.caption(md("A key for your bot or an action. Write ${NAME} in a header to use it. It is never shown again."))
    _new_secret(actor, key)
    for secret in secrets.every(actor):
        _row(actor, secret)
    st.subheader("Web search", anchor=False)
    _search(actor, key)


def _new_secret(actor: Actor, key: str) -> None:
    problems = widgets.Problems()
    with st.form(f"secret-{key}", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input("Secret's name", placeholder="SHOP_TOKEN", help="A name in use is replaced.")
            value = st.text_input("Secret's value", type="password", autocomplete="off")
            submitted = st.form_submit_button("Save secret")
        problems.beside("name")
        problems.beside("value")
    if submitted:
        with problems.shown():
            secrets.put(actor, name, value)
            _saved("Saved the secret.")


def _row(actor: Actor, secret: ListedSecret) -> None:
    used = f"used by {listed([*secret.used_by])}" if secret.used_by else "not used"
    with widgets.row(f"secret-{secret.name}"):
        st.markdown(f"**{md(secret.name)}** · {md(used)}", width="stretch")
        if not secret.saved:
            st.caption("From the environment", width="content")
        elif st.button("Remove", key=f"remove-secret-{secret.name}"):
            consequence = f"It is {used}. A test that needs it will end in Error."
            widgets.confirm(f"Remove {secret.name}?", consequence, "Remove", partial(_remove, actor, secret.name))


def _remove(actor: Actor, name: str) -> str:
    secrets.remove(actor, name)
    return f"Removed {name}."


def _search(actor: Actor, key: str) -> None:
    address = secrets.search_address(actor)
    st.caption(
        "On. Agents that have the web search tool really search, also in tests."
        if address
        else "Off, so searches are simulated. With a Brave Search API key they are real, also in tests."
    )
    problems = widgets.Problems()
    with st.form(f"search-{key}", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            url = st.text_input("Search address", address or SEARCH_URL)
            typed = st.text_input("Search key", type="password", autocomplete="off")
            submitted = st.form_submit_button("Save search")
        problems.beside("url")
        problems.beside("key")
    if submitted:
        with problems.shown():
            secrets.set_search_service(actor, url, typed)
            _saved("Web search is on.")
    if address:
        buttons = st.container(horizontal=True)
        if buttons.button("Try a search"):
            with widgets.refusals_shown():
                widgets.toned("good", f"It works: {counted(connecting.try_search(actor), 'page')} found.")
        if buttons.button("Turn search off"):
            secrets.remove_search_service(actor)
            _saved("Web search is off.")


def _saved(message: str) -> None:
    del st.session_state["secrets_form"]
    widgets.done(message)
