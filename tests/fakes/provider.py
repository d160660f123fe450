"""A fake OpenAI-compatible provider.

Calls are told apart by their `kind`: the name of the answer's schema ("CustomerTurn", "Judgement"...),
or "agent" when there is none. `provider.on[kind] = answer` sets what comes back. An answer is text, a dict
(sent as JSON text), `tool_call(...)`, an aiohttp response, or a function (async or not) of the `Call` that
returns one of these. None gives the default, which fits the schema.
"""

import asyncio
import hashlib
import inspect
import json
from dataclasses import dataclass

from aiohttp import web

from core.records.models import Connection, ModelEndpoint, ModelNames
from tests.fakes.server import LoopbackServer

KEY = "sk-fake-0123456789"
MODEL = "fake-model"


@dataclass
class Call:
    body: dict
    request: web.BaseRequest

    @property
    def kind(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("name", "agent")

    @property
    def text(self):
        return "\n".join(message.get("content") or "" for message in self.body["messages"])

    @property
    def last(self):
        return self.body["messages"][-1].get("content") or ""

    def filled(self, **values):
        """An answer that fits the schema. `values` sets fields by name, at any depth."""
        schema = self.body["response_format"]["json_schema"]["schema"]
        return _fill(schema, schema.get("$defs", {}), {"met": True, **values})


def _fill(schema, definitions, values):
    if "$ref" in schema:
        return _fill(definitions[schema["$ref"].rsplit("/", 1)[1]], definitions, values)
    if "anyOf" in schema:
        return _fill(schema["anyOf"][-1], definitions, values)
    if "enum" in schema or "const" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    if schema["type"] == "object":
        return {
            name: values[name] if name in values else _fill(field, definitions, values)
            for name, field in schema["properties"].items()
        }
    return {"string": "Fine.", "boolean": False, "integer": 1, "number": 1, "array": [], "null": None}[schema["type"]]


@dataclass
class Raw:
    """The assistant's message, as it goes on the wire."""

    message: dict
    finish_reason: str = "stop"


def tool_call(name, arguments=None):
    written = arguments if isinstance(arguments, str) else json.dumps(arguments or {})
    call = {"id": "call_1", "type": "function", "function": {"name": name, "arguments": written}}
    return Raw({"content": None, "tool_calls": [call]}, "tool_calls")


def failure(status, code=None, message="It went wrong.", **headers):
    body = {"error": {"message": message, "code": code}}
    sent = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    return lambda call: web.json_response(body, status=status, headers=sent)


def in_turn(*answers):
    """Gives each answer once, then the last for ever."""
    queue = list(answers)

    def answer(call):
        chosen = queue.pop(0) if len(queue) > 1 else queue[0]
        return chosen(call) if callable(chosen) else chosen

    return answer


class FakeProvider(LoopbackServer):
    def __init__(self, delay=0):
        self.delay = delay
        self.calls = []
        self.on = {}

    @property
    def url(self):
        return f"{self.address}/v1"

    @property
    def environment(self):
        return {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": KEY, "OPENAI_MODEL": MODEL}

    def connection(self, **endpoint):
        return Connection(endpoint=ModelEndpoint(url=self.url, key=KEY, **endpoint), names=ModelNames(default=MODEL))

    def of(self, kind):
        return [call for call in self.calls if call.kind == kind]

    async def handle(self, request):
        if request.headers.get("Authorization") != f"Bearer {KEY}":
            return failure(401, "invalid_api_key")(None)
        if request.path == "/v1/models":
            return web.json_response({"data": [{"id": id} for id in (MODEL, "other-model", "text-embedding-1")]})
        body = await request.json()
        if request.path == "/v1/embeddings":
            return web.json_response({"data": [_embedding(*each) for each in enumerate(body["input"])]})
        call = Call(body, request)
        self.calls.append(call)
        answer = self.on.get(call.kind)
        answer = answer(call) if callable(answer) else answer
        answer = await answer if inspect.isawaitable(answer) else answer
        if isinstance(answer, web.StreamResponse):
            return answer
        await asyncio.sleep(self.delay)
        return web.json_response(_completion(call, _default(call) if answer is None else answer))


def _default(call):
    return "I am glad to help with that." if call.kind == "agent" else call.filled()


def _completion(call, answer):
    if not isinstance(answer, Raw):
        answer = Raw({"content": answer if isinstance(answer, str) else json.dumps(answer)})
    choice = {"index": 0, "message": {"role": "assistant", **answer.message}, "finish_reason": answer.finish_reason}
    usage = {"prompt_tokens": len(call.text) // 4, "completion_tokens": 20}
    return {"object": "chat.completion", "model": call.body["model"], "choices": [choice], "usage": usage}


def _embedding(index, text):
    """A bag of words, so that texts with the same words come out close."""
    vector = [0.0] * 64
    for word in text.lower().split():
        vector[hashlib.md5(word.encode()).digest()[0] % 64] += 1
    return {"index": index, "embedding": vector}
