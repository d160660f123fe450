"""The inbox, uploading chats to it, and the notes kept for customers."""

from math import ceil

import streamlit as st

from core.files import CHAT_TYPES, Upload, read_chats
from core.records.handoff import Handoff
from core.records.inbox import ListedChat, Note
from core.records.saved import SavedAgent
from core.records.text import counted, fold, shorten
from core.workspace import Actor, handoffs, real_chats
from pages.parts import handoff_unchecked, model_calls, widgets
from pages.parts.handoff_chat import badges, origin
from pages.parts.screens import link
from pages.parts.text import ago, md, when


def draw(actor: Actor, agent: SavedAgent) -> None:
    handoff_unchecked.say_if_off(agent)
    handoff_unchecked.draw(actor, agent)
    controls = st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center")
    resolved = controls.toggle(f"Show resolved ({handoffs.count(actor, agent.id, resolved=True):,})", key="resolved")
    pages = ceil(handoffs.count(actor, agent.id, resolved=resolved) / widgets.ROWS_A_PAGE)
    if not pages:
        widgets.empty(
            "Nothing resolved yet" if resolved else "Nobody is waiting",
            "Handoffs arrive here from the playground, from chats that you upload, and from your own bot. "
            "Test chats never do.",
        )
        return
    page = controls.pagination(pages, key=f"inbox-of-{pages}") if pages > 1 else 1
    skip = (page - 1) * widgets.ROWS_A_PAGE
    with st.container(gap=None):
        for chat in handoffs.waiting(actor, agent.id, resolved=resolved, most=widgets.ROWS_A_PAGE, skip=skip):
            if chat.handoff:
                _row(chat, chat.handoff)


def _row(chat: ListedChat, handoff: Handoff) -> None:
    summary, about = shorten(handoff.summary or chat.opening, 160), f"{origin(chat)} · {ago(handoff.at)}"
    with widgets.row(chat.id):
        st.markdown(f"**{md(summary)}**  \n{badges(handoff)} :gray[{md(about)}]", width="stretch")
        link("handoffs", "Open", "arrow_forward", agent=chat.agent_id, chat=chat.id)


@st.dialog("Upload real chats", width="medium")
def upload(actor: Actor, agent: SavedAgent) -> None:
    st.markdown(
        "A table with one message a row and the columns **chat**, **role** and **text** (also **customer id** "
        "and **time**, if you have them), or JSON Lines with one chat a line."
    )
    file = st.file_uploader("Chats", type=list(CHAT_TYPES), label_visibility="collapsed")
    handoff_unchecked.say_if_off(agent)
    if agent.settings.handoff:
        st.caption("A chat that does not say whether it was handed off is put through this agent's triggers.")
    if file is None:
        return
    with widgets.refusals_shown():
        chats = read_chats(Upload(file.name, file.getvalue()))
        cost = model_calls.at_most(real_chats.calls_to_upload(actor, agent.id, chats))
        st.markdown(f"Found {counted(len(chats), 'chat')}. {cost}")
        if st.button("Add these chats", type="primary"):
            with st.spinner("Reading the chats…"):
                added = real_chats.add(actor, agent.id, chats, "upload")
            handoff_unchecked.note_chats_checked(agent)
            read = f"Read {counted(len(added.ids), 'chat')} ({added.new:,} new)"
            widgets.done(f"{read}, {handoff_unchecked.outcome(added)}")


def draw_notes(actor: Actor, agent: SavedAgent) -> None:
    by_customer: dict[str, list[Note]] = {}
    for note in handoffs.notes(actor, agent.id):
        by_customer.setdefault(note.customer_id, []).append(note)
    if not by_customer:
        widgets.empty(
            "No notes yet",
            "Resolve a handoff that has a customer id. The agent is given your note in that customer's next chat.",
        )
        return
    st.caption("The agent is given these notes when the same customer comes back. Tests never read them.")
    wanted = fold(st.text_input("Customer id", placeholder="Search", width=260))
    found = [customer for customer in by_customer if wanted in fold(customer)]
    if not found:
        st.caption("No customer matches.")
    for customer in widgets.one_page_of(found, "notes"):
        _notes_of(actor, agent, customer, by_customer[customer])


def _notes_of(actor: Actor, agent: SavedAgent, customer: str, notes: list[Note]) -> None:
    def erase() -> str:
        handoffs.erase_notes(actor, agent.id, customer)
        return "Erased."

    with st.container(border=True, horizontal=True):
        with st.container(gap="xsmall"):
            st.markdown(f"**{md(customer)}**")
            for note in notes:
                st.text(note.text)
                st.caption(md(f"{note.author}, {when(note.written_at)}"))
        if actor.person.can("editor") and st.button("Erase", key=f"erase-{notes[0].chat_id}"):
            consequence = "The agent will no longer be told. This cannot be undone."
            widgets.confirm(f"Erase the notes on {customer}?", consequence, "Erase", erase)
