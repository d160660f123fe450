"""With the list of tests: advice on the one just saved, and forms that were left unsaved."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.records.saved import SavedAgent, SavedTest
from core.workspace import Actor, writing
from pages.parts import draft_forms, widgets
from pages.parts.screens import go
from pages.parts.text import md


def advise_next(actor: Actor, agent_id: str, saved: SavedTest) -> None:
    st.session_state[f"advice-{agent_id}"] = saved, writing.advice_on(actor, agent_id, saved.test)
    st.session_state[f"just-saved-{agent_id}"] = saved.id


def just_saved(agent: SavedAgent) -> str | None:
    """The test's id."""
    return st.session_state.get(f"just-saved-{agent.id}")


def advice(agent: SavedAgent, current: list[SavedTest]) -> SavedTest | None:
    """Returns the test, if the reader wants to improve it."""
    saved, given = st.session_state.get(key := f"advice-{agent.id}", (None, []))
    if not given or saved not in current:
        return None
    with st.container(border=True):
        st.markdown(f':material/lightbulb: **"{md(saved.test.name)}" is saved, and could be stronger**')
        st.markdown("\n".join(f"- {md(one.text)}" for one in given))
        with st.container(horizontal=True):
            improve = st.button("Improve it")
            st.button("Leave it as it is", type="tertiary", on_click=st.session_state.pop, args=(key, None))
    return saved if improve else None


def unsaved(actor: Actor, agent: SavedAgent) -> None:
    for form in draft_forms.with_work(actor, agent):
        if offer_to_continue(form.name, form.id, partial(draft_forms.forget, actor, form)):
            go("tests", agent=agent.id, editing=form.id)


def offer_to_continue(name: str, key: str, forget: Callable[[], None]) -> bool:
    """For anything that was left unsaved. Returns whether its writer wants to go on with it."""
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f":material/edit_note: You have not saved **{md(name)}**.", width="stretch")
        go_on = st.button("Continue", key=f"continue-{key}")
        if st.button("Discard", key=f"forget-{key}", type="tertiary"):
            confirm_discarding(name, forget)
    return go_on


def confirm_discarding(name: str, forget: Callable[[], None]) -> None:
    def discard() -> str:
        forget()
        return "Discarded."

    widgets.confirm("Discard what you wrote?", f'Your work on "{name}" has not been saved.', "Discard it", discard)
