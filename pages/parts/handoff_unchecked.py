"""What the triggers have not been applied to, and checking those real chats again."""

import streamlit as st

from core.records.saved import SavedAgent
from core.records.text import counted
from core.workspace import Actor, real_chats
from pages.parts import model_calls, widgets
from pages.parts.text import md


def say_if_off(agent: SavedAgent) -> None:
    if agent.settings.handoff is None:
        st.info(
            "Handing off is switched off, so no trigger is applied: a new chat counts as handed off only if it "
            "says so itself. Switch it on under Triggers.",
            icon=":material/info:",
        )


def draw(actor: Actor, agent: SavedAgent) -> None:
    if not (left := real_chats.unchecked(actor, agent.id)):
        return
    said = f"{counted(left.chats, 'chat')} could not be fully checked, so handoffs may be missing. {left.cause}"
    st.warning(md(said), icon=":material/warning:")
    label = "Check it again" if left.chats == 1 else "Check them again"
    if actor.person.can("editor") and left.can_be_checked and st.button(label):
        _confirm(actor, agent, left.chats, "Chats that were checked are left alone.", every=False)


def note_triggers_saved(actor: Actor, agent: SavedAgent) -> None:
    st.session_state[_saved_key(agent)] = real_chats.count_replayed(actor, agent.id) > 0


def note_chats_checked(agent: SavedAgent) -> None:
    st.session_state.pop(_saved_key(agent), None)


def offer_every_chat(actor: Actor, agent: SavedAgent, *, unsaved: bool) -> None:
    """Always offered, since the triggers also change by an import, a restored version or a colleague's edit."""
    if not (chats := real_chats.count_replayed(actor, agent.id)):
        return
    stored = f"the {counted(chats, 'real chat')} already here"
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.session_state.get(_saved_key(agent)):
            said = f"The saved triggers have not been applied to {stored}, so the inbox and the rate are as they were."
            st.warning(said, icon=":material/warning:")
        else:
            st.caption(f"Saved triggers apply to new chats, and to {stored} only when you check again.")
        pressed = st.button("Check real chats again", disabled=unsaved, help="Save first." if unsaved else None)
    if pressed:
        consequence = (
            "The saved triggers decide afresh, so chats may enter or leave the inbox. "
            "Resolved handoffs, reviews and whatever a chat reports itself are kept."
        )
        _confirm(actor, agent, chats, consequence, every=True)


def outcome(added: real_chats.Added) -> str:
    left = f" {added.unchecked:,} could not be fully checked." * bool(added.unchecked)
    return f"with {counted(added.handoffs, 'handoff')}.{left}"


def _confirm(actor: Actor, agent: SavedAgent, chats: int, consequence: str, *, every: bool) -> None:
    def check() -> str:
        with st.spinner("Checking the chats…"):
            done = real_chats.check_again(actor, agent.id, every=every)
        if every:
            note_chats_checked(agent)
        return f"Checked {counted(len(done.ids), 'chat')}, {outcome(done)}"

    cost = model_calls.at_most(real_chats.calls_to_check_again(actor, agent.id, every=every))
    most = real_chats.MOST_AT_ONCE
    which = counted(chats, "chat") if chats <= most else f"the latest {most:,} chats"
    widgets.confirm(f"Check {which} again?", f"{consequence} {cost}", "Check", check)


def _saved_key(agent: SavedAgent) -> str:
    return f"triggers-saved-{agent.id}"
