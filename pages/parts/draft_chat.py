"""From a real chat to a test. The chat stays in this tab's memory until its personal details are replaced."""

import streamlit as st

from core.authoring.personal import Replacer
from core.files import CHAT_TYPES, read_chats, read_pasted_chat
from core.files.speakers import role_of
from core.records.chat import Transcript
from core.records.errors import Undecided
from core.records.saved import SavedAgent
from core.records.text import shorten
from core.workspace import Actor, drafts
from pages.parts import draft_privacy, draft_sources, test_editor, text, uploads, widgets
from pages.parts.draft_forms import Form
from pages.parts.screens import link

_EXAMPLE = "Customer: Hi, where is my order?\nAgent: Could I have the order number?\nCustomer: It's 1042."
_KEY = "real-chat"

Chat = tuple[Transcript, list[str]]
"""Its messages, and its speakers' labels."""


def draw(actor: Actor, agent: SavedAgent) -> None:
    about = "Personal details are replaced before anything is stored or sent to a model."
    with widgets.heading("Draft from a real chat", about):
        link("tests", "Back to tests", "arrow_back", agent=agent.id)
    left, right = st.columns([3, 2], gap="medium")
    chat = None
    with left, widgets.refusals_shown():
        how = st.segmented_control(
            "Chat", ["Paste", "Upload"], default="Paste", required=True, label_visibility="collapsed"
        )
        chat = _pasted() if how == "Paste" else _uploaded()
    if not chat:
        return
    transcript, speakers = chat
    with left:
        replace = draft_privacy.review([message.text for message in transcript], _KEY, speakers)
    with right:
        st.markdown("**The chat, with its stand-ins**")
        with st.container(height=400):
            text.chat(drafts.as_sent(transcript, replace))
        use_model = draft_sources.wants_model(actor, "The test will send the customer's messages as they are here.")
        if st.button("Draft the test", type="primary"):
            with widgets.refusals_shown(), st.spinner("Drafting…"):
                _draft(actor, agent, transcript, replace, use_model=use_model)


def _draft(actor: Actor, agent: SavedAgent, chat: Transcript, replace: Replacer, *, use_model: bool) -> None:
    try:
        proposal = drafts.from_chat(actor, agent.id, chat, replace, use_model=use_model)
    except Undecided as cause:
        st.error(f"The model could not write this test. {draft_sources.WITHOUT_THE_MODEL}", icon=":material/error:")
        with st.expander("Technical details"):
            text.plain(str(cause))
    else:
        # Untouched or not, it is work that leaving the form must not lose.
        test_editor.open_form(Form(agent.id, proposal.values, note=proposal.origin, untouched={}))


def forget() -> None:
    draft_privacy.forget(_KEY)
    st.session_state.pop(_KEY, None)


def _pasted() -> Chat | None:
    typed = st.text_area("The chat", placeholder=_EXAMPLE, height=110, label_visibility="collapsed")
    if not typed.strip():
        # Leaving the box is what sends its text, so the button has nothing more to do.
        st.button("Find personal details", type="primary")
        return None
    chat = read_pasted_chat(typed)
    labels = list(chat.speakers)
    if len(labels) > 1 and not any(role_of(label) for label in labels):
        guess = next((at for at, label in enumerate(labels) if chat.speakers[label] == "customer"), 0)
        chat = read_pasted_chat(typed, st.selectbox("Who is the customer?", labels, guess))
    return chat.transcript, labels


def _uploaded() -> Chat | None:
    file = st.file_uploader("A file of one chat or many", list(CHAT_TYPES), max_upload_size=uploads.MAX_MB)
    if file is None:
        return None
    chats = uploads.remembered(_KEY, file.file_id, lambda: read_chats(uploads.upload_of(file)))

    def opening(number: int) -> str:
        asked = (message.text for message in chats[number].transcript if message.role == "customer")
        return f"{number + 1}. {shorten(next(asked, ''), 80)}"

    chat = chats[st.selectbox("Which chat?", range(len(chats)), format_func=opening) if len(chats) > 1 else 0]
    return chat.transcript, list(chat.speakers)
