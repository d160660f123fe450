"""Real chats on which the triggers could not decide, and checking just those again."""

import streamlit as st

from core.records.saved import SavedAgent
from core.records.text import counted
from core.workspace import Actor, real_chats
from pages.parts import model_calls, widgets
from pages.parts.text import md


def draw(actor: Actor, agent: SavedAgent) -> None:
    if not (left := real_chats.unchecked(actor, agent.id)):
        return

    def check() -> str:
        with st.spinner("Checking the chats…"):
            done = real_chats.check_again(actor, agent.id)
        return f"Checked {counted(len(done.ids) - done.unchecked, 'chat')}, with {counted(done.handoffs, 'handoff')}."

    said = f"{counted(left.chats, 'chat')} could not be fully checked, so handoffs may be missing. {left.cause}"
    st.warning(md(said), icon=":material/warning:")
    label = "Check it again" if left.chats == 1 else "Check them again"
    if actor.person.can("editor") and left.can_be_checked and st.button(label):
        cost = model_calls.at_most(real_chats.calls_to_check_again(actor, agent.id))
        how_many = counted(min(left.chats, real_chats.MOST_AT_ONCE), "chat")
        widgets.confirm(f"Check {how_many} again?", f"Chats that were checked are left alone. {cost}", "Check", check)
