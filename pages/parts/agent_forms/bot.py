"""The form that connects a bot that runs elsewhere."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from core.agents.outside import Trial
from core.records.base import Json, digest
from core.records.text import listed, shorten
from core.workspace import Actor, connecting
from pages.parts import widgets
from pages.parts.agent_forms.fields import Draft, Fields, read_pairs
from pages.parts.text import md

_KINDS = {"http": "Its own format", "openai": "OpenAI-compatible"}
_USUAL = {"body": {"message": "{message}", "conversation_id": "{conversation_id}"}, "timeout": 60.0}
_BODY_HINT = (
    "One `name: value` a line, or JSON. `{message}` is the customer's message, `{messages}` the whole chat, "
    "`{conversation_id}` a new id for each chat, and `{customer_note}` the note from an earlier handoff."
)


def draw(actor: Actor, draft: Draft, problems: widgets.Problems, name: str) -> Callable[[], Json]:
    """Returns the way to read the agent's `kind`, `model` and `endpoint` from the form."""
    given = draft.held.get("given") or draft.opened.as_json()
    fields = Fields(given, draft.key, not actor.person.can("editor"), problems=problems, draft=draft)
    endpoint = fields.inside("endpoint", given["endpoint"] or _USUAL)
    opening = endpoint.inside("opening", endpoint.given.get("opening"))
    locked = not actor.person.can("admin")
    if locked:
        st.caption("Only an admin can change where messages are sent.")
    else:
        _example(actor, draft, name)
    _request(fields.locked_if(locked), endpoint.locked_if(locked))
    with st.expander("Tools, sources and handoffs that it reports"):
        _reports(endpoint)
    with st.expander("Opening request and timeout"):
        _opening(opening.locked_if(locked), endpoint)
    _statement(endpoint.locked_if(locked), opening)

    def read() -> Json:
        return {**fields.typed, "endpoint": _endpoint(endpoint.typed, opening.typed)}

    if not fields.locked:
        _trial(actor, draft, problems, read, endpoint)
    if fields.typed["kind"] == "http":
        hint = "Where the reply stands in the bot's answer. Send a test message to pick it."
        endpoint.line("reply", "Reply field", "data.answer", hint)
    return read


def _example(actor: Actor, draft: Draft, name: str) -> None:
    with st.expander("Fill in from a curl example", expanded=not draft.agent_id and "given" not in draft.held):
        example = "curl https://staging.example/chat -H 'Authorization: Bearer …' -d '{\"message\": \"Hello\"}'"
        hint = "Your bot's documentation or its developer will have one. Keys in it are saved as secrets."
        command = st.text_area("curl example", key=f"{draft.key}-curl", placeholder=example, help=hint)
        if st.button("Fill in the form"):
            with widgets.refusals_shown():
                read = connecting.read_example(actor, command, name)
                kept = f" Its key is saved as the secret {listed([*read.secrets])}." if read.secrets else ""
                widgets.say_next(f"Filled in.{kept}")
                given = {"kind": read.kind, "model": read.model, "endpoint": read.endpoint.as_json()}
                draft.redraw(given=given, trial=None)


def _request(fields: Fields, endpoint: Fields) -> None:
    left, middle, right = st.columns([2, 5, 1.3])
    with left:
        kind = fields.choice("kind", "It speaks", _KINDS, "OpenAI-compatible means Chat Completions.")
    with middle:
        endpoint.line("url", "Bot's address", "https://staging.example/chat")
    with right:
        endpoint.choice("method", "Method", {each: each for each in ("POST", "PUT", "GET")})
    left, right = st.columns(2)
    with left:
        endpoint.headers()
    with right:
        # Each kind has a field of its own: one's body makes no sense to the other.
        own = (fields.given["kind"] == "openai") == (kind == "openai")
        given = endpoint.given if own else _USUAL if kind == "http" else {}
        body = replace(endpoint, given=given, key=f"{endpoint.key}-{kind}")
        if kind == "http":
            body.pairs("body", "What is sent", "message: {message}", _BODY_HINT)
        else:
            body.pairs("body", "Sent besides the messages", "user: {conversation_id}", _BODY_HINT)
    if kind == "openai":
        fields.line("model", "Model that it expects", "Optional")


def _reports(endpoint: Fields) -> None:
    st.caption("Where these stand in the bot's answer. A check on something that it does not report is an Error.")
    parts = (("tools", "Tools used"), ("sources", "Sources"), ("handoff", "Handoff"))
    for column, (name, label) in zip(st.columns(3), parts, strict=True):
        with column:
            endpoint.line(name, label, f"data.{name}")
    endpoint.switch("omits_empty_fields", "It leaves these fields out when there is nothing to report")
    hint = "One a line. Must not use needs this list, so that a misspelt name cannot pass by accident."
    endpoint.lines("tool_names", "Names of its tools", "lookup_order\nrefund_order", hint)


def _opening(opening: Fields, endpoint: Fields) -> None:
    st.caption("Some bots need a request that opens the conversation. It is sent with the same headers.")
    left, middle, right = st.columns([4, 1.3, 3])
    with left:
        opening.line("url", "Opening address", "https://staging.example/conversations")
    with middle:
        opening.choice("method", "Opening method", {each: each for each in ("POST", "PUT", "GET")})
    with right:
        opening.line("conversation_id", "Id in its answer", "data.id", "It then stands for `{conversation_id}`.")
    opening.pairs("body", "What is sent to open it", "channel: web", _BODY_HINT)
    endpoint.number("timeout", "Seconds to wait for an answer", "60", max_value=600.0, step=10.0, format="%g")


def _statement(endpoint: Fields, opening: Fields) -> None:
    addresses = [endpoint.typed["url"].strip(), opening.typed["url"].strip()]
    # The statement was made of one address. For any other, it is a new, unticked box.
    stated = [endpoint.given.get("url"), opening.given.get("url", "")] == addresses
    given = endpoint.given if stated else {}
    with st.container(border=True):
        st.markdown(
            ":orange[:material/warning:] This bot's own tools are outside the sandbox. "
            "If it is your live bot, tests could send **real tickets, emails and refunds**."
        )
        box = replace(endpoint, given=given, key=f"{endpoint.key}-{digest(addresses)}")
        box.switch("test_instance", "This is a test instance, and nothing that it does is real")


def _endpoint(typed: Json, opening: Json) -> Json:
    opened = {**opening, "body": read_pairs(opening["body"], "endpoint.opening.body")}
    return {
        **typed,
        "headers": read_pairs(typed["headers"], "endpoint.headers") or {},
        "body": read_pairs(typed["body"], "endpoint.body"),
        "opening": opened if opening["url"].strip() else None,
        "timeout": typed["timeout"] or _USUAL["timeout"],
    }


def _trial(actor: Actor, draft: Draft, problems: widgets.Problems, read: Callable[[], Json], endpoint: Fields) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        message = st.text_input("Test message", "Hello, what can you help me with?", key=f"{draft.key}-message")
        send = st.button("Send a test message", icon=":material/send:")
    if send:
        draft.held["trial"] = None
        with problems.shown(), st.spinner("Waiting for the bot…"):
            draft.held["trial"] = connecting.try_bot(actor, draft.agent_id or None, draft.edited(read()), message)
    if trial := draft.held.get("trial"):
        _answer(trial, endpoint)


def _answer(trial: Trial, endpoint: Fields) -> None:
    if trial.absent:
        said = f"This answer has nothing at {listed([*trial.absent])}."
        widgets.toned("unsure", f"{said} Check the spelling with a message that should report some.")
    left, right = st.columns(2)
    with left:
        st.caption("The bot's whole answer")
        st.code(trial.raw, language=None, wrap_lines=True, height=200)
    if not trial.replies:
        right.warning("The answer holds no text.", icon=":material/warning:")
    elif list(trial.replies) == [""]:
        right.success(md(f"It replied: {shorten(trial.replies[''], 500)}"), icon=":material/check_circle:")
    else:
        paths, key = list(trial.replies)[:8], f"{endpoint.key}-pick-{digest(trial.raw)}"
        chosen = endpoint.show("reply", endpoint.given.get("reply") or "") or paths[0]
        endpoint.fill("reply", chosen)
        st.session_state[key] = chosen if chosen in paths else None
        right.radio(
            "Which of these is the reply?",
            paths,
            None,
            lambda path: f"{md(shorten(trial.replies[path], 90))} :gray[({md(path)})]",
            key,
            on_change=lambda: endpoint.fill("reply", st.session_state[key]),
        )
