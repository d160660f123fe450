"""A transcript, with its tool calls and their results, as Chat Completions takes it."""

import json
from collections.abc import Sequence

from core.llm import ToolRequest
from core.records.base import Json
from core.records.chat import ToolCall, Transcript
from core.records.tools import CUSTOMER_DETAILS, REPORTED
from core.sandbox import read_arguments


def history(transcript: Transcript) -> list[Json]:
    messages: list[Json] = []
    for message in transcript:
        for call in message.tools:
            # Neither what we recognised nor what an outside bot merely reported was a call of the model's.
            if call.name != CUSTOMER_DETAILS and call.note != REPORTED:
                # Nine letters and digits, the one form of id that every provider takes.
                request = ToolRequest(
                    id=f"call{len(messages):05}",
                    name=call.name,
                    arguments=json.dumps(call.arguments, ensure_ascii=False),
                )
                messages += [calling("", [request]), returning(request, call)]
        messages.append({"role": "user" if message.role == "customer" else "assistant", "content": message.text})
    return messages


def calling(text: str, requests: Sequence[ToolRequest]) -> Json:
    calls = [
        {"id": each.id, "type": "function", "function": {"name": each.name, "arguments": _sendable(each)}}
        for each in requests
    ]
    return {"role": "assistant", "content": text or None, "tool_calls": calls}


def _sendable(request: ToolRequest) -> str:
    """Several servers refuse a whole request whose history holds broken arguments."""
    try:
        read_arguments(request.arguments, None)
    except ValueError:
        return "{}"
    return request.arguments


def returning(request: ToolRequest, call: ToolCall) -> Json:
    content = json.dumps(call.result, ensure_ascii=False, sort_keys=True)
    return {"role": "tool", "tool_call_id": request.id, "content": content}
