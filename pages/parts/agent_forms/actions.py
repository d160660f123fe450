"""The forms for an action and for a chat form."""

import json
from collections.abc import Callable
from typing import get_args

import streamlit as st
from pydantic import JsonValue

from core.records.base import Json
from core.records.errors import Invalid
from core.records.inbound import read_json
from core.records.text import shorten
from core.records.tools import Action, Form, Method
from core.workspace import Actor
from pages.parts.agent_forms.fields import Draft, Fields, read_pairs
from pages.parts.agent_forms.lists import Part, Rows

NAME_HINT = "Tests and procedures use this name."
_TYPES = {"string": "Text", "integer": "Whole number", "number": "Number", "boolean": "Yes or no"}


def _action_form(actor: Actor, draft: Draft, fields: Fields) -> Callable[[], Action]:
    left, right = st.columns([1, 2])
    with left:
        fields.line("name", "Action's name", "refund_order", NAME_HINT)
    with right:
        fields.line("description", "What it does", "Refund an order.", "The agent reads this to decide when to use it.")
    _request(fields.locked_if(not actor.person.can("admin")))
    parameters = _parameters(draft, fields)
    stated = fields.given.get("test_result")
    results = fields.inside("result", {"text": _as_text(stated)})
    left, right = st.columns(2)
    with left:
        hint = "What the agent is told in a test, unless the test states a result of its own."
        result = results.line("text", "Result in tests", "The refund is pending.", hint)
    with right:
        fields.line("test_failure", "Or a failure", "The shop is down.", "If filled in, the action fails in tests.")

    def read() -> Action:
        typed = {
            "headers": read_pairs(fields.typed["headers"], "headers") or {},
            "parameters": _by_name(parameters),
            "test_result": stated if result == _as_text(stated) else _as_result(result),
        }
        return Action.parse(fields.typed | typed)

    return read


def _request(fields: Fields) -> None:
    left, right = st.columns([1, 5])
    with left:
        fields.choice("method", "Method", {each: each for each in ("POST", *get_args(Method))})
    with right:
        hint = "Only an admin can set it. It is called only if it uses GET and a test allows read-only actions."
        fields.line("url", "Address", "https://shop.example/orders/{order_id}/refund", hint)
    fields.headers()
    fields.switch("client_side", "It runs in the visitor's browser", "Tests skip it, and note that they did.")


def _parameters(draft: Draft, fields: Fields) -> list[Json]:
    given = [{"name": name, **rest} for name, rest in fields.given.get("parameters", {}).items()]
    rows, typed = Rows(draft, fields, given), []
    for row_id, row in rows:
        name, kind, meaning, required, remove = st.columns([4, 3, 6, 2.4, 0.7], vertical_alignment="bottom")
        with name:
            row.line("name", "Parameter", "order_id")
        with kind:
            row.choice("type", "Type", _TYPES)
        with meaning:
            row.line("description", "Meaning", "The order number")
        with required:
            row.switch("required", "Required")
        with remove:
            rows.remove_button(row_id)
        typed.append(row.typed)
    fields.problems.beside("parameters")
    rows.add_button("Add a parameter", {"required": True})
    return typed


def _by_name(rows: list[Json]) -> Json:
    filled = [row for row in rows if row["name"].strip() or row["description"].strip()]
    named = {row["name"].strip(): {key: row[key] for key in row if key != "name"} for row in filled}
    if len(named) < len(filled):
        raise Invalid(fields={"parameters": "Each parameter needs a name of its own."})
    return named


def _as_text(result: JsonValue) -> str:
    if isinstance(result, dict) and result:
        return ", ".join(f"{name}: {_as_text(value)}" for name, value in result.items())
    return "" if result is None else result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)


def _as_result(text: str) -> JsonValue:
    try:
        result: JsonValue = read_json(text)
    except ValueError:
        return text.strip() or None
    return result


def _action_summary(action: Action) -> str:
    how = "In the browser" if action.client_side else "Read-only" if action.read_only else "Always simulated"
    return f"{how} · {shorten(action.description, 90)}".strip(" ·")


def _form_form(actor: Actor, draft: Draft, fields: Fields) -> Callable[[], Form]:
    left, right = st.columns([1, 2])
    with left:
        fields.line("name", "Form's name", "warranty_claim", NAME_HINT)
    with right:
        fields.line("title", "Title that the customer sees", "Warranty claim")
    fields.line("description", "When to show it", "When a part has broken within its warranty.")
    fields.lines("fields", "Fields", "Order number\nWhat broke", "One a line.")
    return lambda: Form.parse(fields.typed)


ACTIONS = Part(
    "actions",
    "an action",
    "Calls to your own systems. In tests they are simulated, and return what you state.",
    _action_summary,
    _action_form,
)
FORMS = Part(
    "forms",
    "a form",
    "Forms that the agent can show in the chat. In tests they are shown, and never submitted.",
    lambda form: shorten(", ".join(form.fields), 100),
    _form_form,
)
