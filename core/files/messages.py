"""OpenAI-style messages as a transcript. An agent's tool calls and their results join its reply."""

from typing import Any

from core.files.cells import as_text
from core.files.speakers import role_of
from core.records.base import Json
from core.records.chat import Message, ToolCall
from core.records.errors import Invalid
from core.records.inbound import read_json
from core.records.text import shorten


def read_messages(messages: object) -> tuple[Message, ...]:
    """Takes the list itself, or a cell that holds it as JSON."""
    messages = _parsed(messages)
    if not isinstance(messages, list) or not messages:
        raise Invalid('"messages" must be a list of messages, each with its "role" and "content".')
    drafts: list[Json] = []
    for number, message in enumerate(messages, 1):
        try:
            _take(message, drafts)
        except (AttributeError, LookupError, TypeError):
            raise Invalid(f'Message {number} must have a "role" and "content", as OpenAI writes them.') from None
        except ValueError as error:
            raise Invalid(f"Message {number}: {error}") from None
    transcript = tuple(_message(draft) for draft in drafts if draft["text"] or draft["calls"])
    if not transcript:
        raise Invalid("This chat has no message from a customer or an agent.")
    return transcript


def _take(message: Json, drafts: list[Json]) -> None:
    label, text = message["role"].lower(), _text(message.get("content", message.get("text")))
    last: Json = drafts[-1] if drafts else {"calls": [], "working": False}
    if label in ("system", "developer"):
        return
    if label in ("tool", "function"):
        _answer(last["calls"], message.get("tool_call_id"), text)
        return
    if (role := role_of(label)) is None:
        raise ValueError(f'its role must be user, assistant, tool or system, not "{shorten(label, 40)}".')
    requests = message.get("tool_calls") or filter(None, [message.get("function_call")])
    calls = [_call(request) for request in requests]
    if role == "agent" and last["working"]:
        last.update(text=f"{last['text']}\n\n{text}".strip(), calls=last["calls"] + calls, working=bool(calls))
    else:
        drafts.append({"role": role, "text": text, "calls": calls, "working": role == "agent" and bool(calls)})


def _text(content: object) -> str:
    if isinstance(content, list):
        parts = (part.get("text", "") if isinstance(part, dict) else part for part in content)
        return "\n".join(filter(None, map(as_text, parts))).strip()
    return as_text(content).strip()


def _call(request: Json) -> Json:
    function = request.get("function", request)
    arguments = _parsed(function.get("arguments")) or {}
    return {
        "id": request.get("id"),
        "name": as_text(function["name"]),
        "arguments": arguments if isinstance(arguments, dict) else {"arguments": arguments},
    }


def _answer(calls: list[Json], call_id: object, text: str) -> None:
    waiting = [call for call in calls if "result" not in call]
    if not waiting:
        raise ValueError("it is a tool's result, but no call to a tool comes before it.")
    call = next((call for call in waiting if call["id"] == call_id), waiting[0])
    call["result"] = _parsed(text)


def _message(draft: Json) -> Message:
    tools = (
        ToolCall.parse({"result": None, **{key: call[key] for key in call if key != "id"}, "simulated": False})
        for call in draft["calls"]
    )
    return Message(role=draft["role"], text=draft["text"], tools=tuple(tools))


def _parsed(value: object) -> Any:
    """The list or object that a text holds as JSON; otherwise the value as it is."""
    try:
        return read_json(value) if isinstance(value, str) and value.lstrip()[:1] in ("[", "{") else value
    except ValueError:
        return value
