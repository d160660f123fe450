"""One saved chat: its package on top, how it was resolved, and whether a person was needed."""

from functools import partial

import streamlit as st

from core.records.handoff import BY_RULES, TRIGGER_LABELS, Handoff
from core.records.inbox import LONGEST_NOTE, SOURCE_LABELS, ListedChat, Note, SavedChat
from core.records.saved import SavedAgent
from core.records.text import shorten
from core.workspace import Actor, calibration, handoffs
from pages.parts import text, widgets
from pages.parts.handoff_editing import Editing
from pages.parts.screens import go, link
from pages.parts.text import md, when


def badges(handoff: Handoff) -> str:
    urgent = ":red-badge[:material/priority_high: Urgent] " * (handoff.priority == "urgent")
    why = TRIGGER_LABELS[handoff.trigger].capitalize() if handoff.trigger else "Reason not given"
    return f"{urgent}:gray-badge[{why}]"


def origin(chat: ListedChat) -> str:
    return " · ".join(filter(None, [SOURCE_LABELS[chat.source], shorten(chat.customer_id, 60)]))


def draw(actor: Actor, agent: SavedAgent, chat_id: str) -> None:
    reviewing = st.query_params.get("from") == "Calibration"
    back = {"agent": agent.id, "view": "Calibration" if reviewing else "Inbox"}
    link("handoffs", back["view"], "arrow_back", **back)
    chat, note = handoffs.chat(actor, chat_id)

    def delete() -> str:
        handoffs.delete_chat(actor, chat.id)
        st.query_params.from_dict(back)
        return "Deleted the chat."

    buttons = widgets.heading("Handoff" if chat.handoff else "Chat with no handoff", origin(chat))
    if actor.person.can("editor") and buttons.button("Delete chat", icon=":material/delete:"):
        widgets.confirm("Delete this chat?", "Its note and its review go with it.", "Delete", delete)
    if chat.handoff:
        _package(chat, chat.handoff)
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader("The chat", anchor=False)
        text.chat([message.but(handoff=None) for message in chat.transcript], _where_it_fired(chat))
    with right:
        if chat.handoff and not reviewing:
            _resolution(actor, chat, note)
        _review(actor, chat, then_next=reviewing)


def _package(chat: SavedChat, handoff: Handoff) -> None:
    author = "simple rules, not a model" if handoff.summary_by == BY_RULES else handoff.summary_by
    facts = [
        f"After the customer's {_nth(handoff.turn)} message, {handoff.at:%Y-%m-%d %H:%M} UTC.",
        f"Summary and priority by {author}." if author else "",
        "Found by replaying the triggers: the chat itself reports no handoff." if chat.replayed else "",
    ]
    with st.container(border=True, gap="xsmall"):
        st.markdown(badges(handoff) + " :gray-badge[Standard priority]" * (handoff.priority == "standard"))
        st.markdown(f"**{md(shorten(handoff.summary or chat.opening, 2000))}**")
        if handoff.reason:
            text.plain(handoff.reason)
        st.caption(md(" ".join(filter(None, facts))))
        if handoff.withheld:
            with st.expander("The drafted reply that was not sent"):
                text.plain(handoff.withheld)


def _where_it_fired(chat: SavedChat) -> list[int]:
    numbers = [number for number, message in enumerate(chat.transcript, 1) if message.role == "customer"]
    return numbers[chat.handoff.turn - 1 : chat.handoff.turn] if chat.handoff else []


def _resolution(actor: Actor, chat: SavedChat, note: Note | None) -> None:
    st.subheader("How was it resolved?", anchor=False)
    if chat.resolved_at:
        st.markdown(f":green-badge[:material/check: Resolved] {md(f'{chat.resolved_by}, {when(chat.resolved_at)}')}")
    if not actor.person.can("editor"):
        text.plain(note.text if note else "Its note was erased." if chat.resolved_at else "Not resolved yet.")
        return
    editing, problems = Editing.of(f"note-{chat.id}", note), widgets.Problems()
    written = st.text_area(
        "Note",
        editing.opened.text if editing.opened else "",
        key=editing.key,
        max_chars=LONGEST_NOTE,
        placeholder="Refunded the second charge. It should arrive by Friday.",
        label_visibility="collapsed",
        persist_state="session",
    )
    problems.beside("text")
    st.caption(
        "The agent is given this note in this customer's next chat."
        if chat.customer_id
        else "This chat has no customer id, so the agent will not be given the note."
    )
    label = "Save note" if chat.resolved_at else "Mark as resolved"
    button = partial(st.button, label, key=f"{editing.key}-save", type="primary")
    if editing.submitted(button, note, lambda note: note.text if note else None, written):
        with problems.shown():
            with editing.saving():
                handoffs.resolve(actor, chat.id, written, editing.opened)
            widgets.done("Saved.")


def _review(actor: Actor, chat: SavedChat, *, then_next: bool) -> None:
    st.subheader("Was a person needed?", anchor=False)
    for who, opinion in (("The judge", chat.judge_opinion), ("The team", chat.team_opinion)):
        if opinion:
            st.markdown(f"{who} ({md(opinion.by)}): **{_answer(opinion.needed_at)}**  \n{md(opinion.reason)}")
    given = chat.team_opinion or chat.judge_opinion
    if not actor.person.can("editor"):
        if not given:
            st.caption("Not reviewed yet.")
        return
    editing = Editing.of(f"opinion-{chat.id}", chat.team_opinion)
    said = ["", *(message.text for message in chat.transcript if message.role == "customer")]
    turn = st.selectbox(
        "Your answer",
        range(len(said)),
        index=given.needed_at or 0 if given else None,
        format_func=lambda turn: _answer(turn) + f": {shorten(said[turn], 40)}" * bool(turn),
        key=editing.key,
    )
    agrees = chat.judge_opinion and turn == (chat.judge_opinion.needed_at or 0)
    label = ("Confirm" if agrees else "Save answer") + " and see the next" * then_next
    button = partial(st.button, label, type="primary" if then_next else "secondary", disabled=turn is None)
    mine = "" if turn is None else _answer(turn)
    if editing.submitted(button, chat.team_opinion, lambda given: _answer(given.needed_at) if given else None, mine):
        with editing.saving():
            calibration.give_opinion(actor, chat.id, turn or None, editing.opened)
        if not then_next:
            widgets.done("Saved.")
        review_next(actor, chat.agent_id)


def review_next(actor: Actor, agent_id: str) -> None:
    if chat_id := calibration.next_to_review(actor, agent_id):
        go("handoffs", **{"agent": agent_id, "chat": chat_id, "from": "Calibration"})
    widgets.say_next("Every saved chat has been reviewed.")
    go("handoffs", agent=agent_id, view="Calibration")


def _answer(turn: int | None) -> str:
    return f"Yes, at their {_nth(turn)} message" if turn else "No"


def _nth(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
