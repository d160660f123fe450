"""Answering one tool call. It is simulated, unless it is web search or a GET that the test allows."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from core.records.base import Json
from core.records.chat import ToolCall
from core.records.inbound import read_json
from core.records.journal import Entry, Journal
from core.records.test import Situation
from core.records.text import fold, shorten
from core.records.tools import Parameter
from core.sandbox.catalogue import Tool
from core.sandbox.real import get, search_web
from core.sandbox.web import Web

NOTICE = Path(__file__).with_name("simulated.txt").read_text(encoding="utf-8").strip()
_AS_WRITTEN = "as_written"


@dataclass(frozen=True)
class Sandbox:
    """One for each chat."""

    tools: Mapping[str, Tool]
    situation: Situation
    web: Web
    journal: Journal
    has_unlisted_tools: bool = False
    """True for an outside bot, which may define tools of its own."""

    async def call(self, name: str, written: str) -> ToolCall:
        """`written` holds the arguments as the model wrote them. Its mistakes go back to it as errors."""
        tool = self.tools.get(name)
        try:
            arguments = read_arguments(written, tool.parameters if tool else None)
        except ValueError as error:
            return _mistake(name, {_AS_WRITTEN: shorten(written, 500)}, f"The arguments were wrong: {error}.")
        if tool is None and not self.has_unlisted_tools:
            return _mistake(name, arguments, "There is no tool of this name.")
        tool = tool or Tool(name, "", instead="Not called: this tool is not among the agent's settings.")
        if stated := self._stated_by_test(name):
            return _simulated(tool, arguments, stated, "This test states the result.")
        if (real := await self._really(tool, arguments)) is not None:
            return ToolCall(name=name, arguments=arguments, result=real, simulated=False)
        return _simulated(tool, arguments, _stated_by_action(tool) or {"result": tool.result})

    def _stated_by_test(self, name: str) -> Json | None:
        for tool, failure in self.situation.tool_failures.items():
            if fold(tool) == fold(name):
                return {"error": failure or "It failed."}
        stated = self.situation.tool_results.items()
        return next(({"result": result} for tool, result in stated if fold(tool) == fold(name)), None)

    async def _really(self, tool: Tool, arguments: Json) -> Json | None:
        if (action := tool.action) and action.read_only and self.situation.allow_read_only_actions:
            request = {"url": action.url, "headers": action.headers, "arguments": arguments}
            return await self._journalled(request, lambda: get(self.web, action, arguments))
        if tool.searches and (service := self.web.search):
            request = {"url": service.url, "arguments": arguments}
            return await self._journalled(request, lambda: search_web(self.web, service, arguments["query"]))
        return None

    async def _journalled(self, request: Json, fetch: Callable[[], Awaitable[Json]]) -> Json:
        async def ask() -> Entry:
            return Entry(answer=await fetch())

        return (await self.journal.answer("tool", request, ask)).answer


def failed(call: ToolCall) -> bool:
    return isinstance(call.result, dict) and "error" in call.result


def malformed(call: ToolCall) -> bool:
    return _AS_WRITTEN in call.arguments


def read_arguments(written: str, parameters: Mapping[str, Parameter] | None) -> Json:
    """Only the declared arguments, each of its type; all of them for an unknown tool. Raises ValueError."""
    try:
        given = read_json(written.strip() or "{}")
    except ValueError:
        raise ValueError("they were not JSON") from None
    if not isinstance(given, dict):
        raise ValueError("they were not a JSON object")
    if parameters is None:
        return given
    arguments = {}
    for name, parameter in parameters.items():
        if given.get(name) not in (None, ""):
            try:
                arguments[name] = _reader(parameter.type).validate_python(given[name])
            except ValidationError:
                raise ValueError(f"{name} must be of type {parameter.type}") from None
        elif parameter.required:
            raise ValueError(f"{name} is missing")
    return arguments


@cache
def _reader(type_name: str) -> TypeAdapter[Any]:
    types = {"string": str, "integer": int, "number": float, "boolean": bool}
    return TypeAdapter(types[type_name], config=ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False))


def _stated_by_action(tool: Tool) -> Json | None:
    if tool.action and tool.action.test_failure:
        return {"error": tool.action.test_failure}
    if tool.action and tool.action.test_result is not None:
        return {"result": tool.action.test_result}
    return None


def _simulated(tool: Tool, arguments: Json, told: Json, note: str = "") -> ToolCall:
    return ToolCall(
        name=tool.name,
        arguments=arguments,
        result={**told, "notice": NOTICE},
        note=f"Not called. {note}" if note else tool.instead,
        shown=None if "error" in told else tool.card,
    )


def _mistake(name: str, arguments: Json, error: str) -> ToolCall:
    return ToolCall(name=name, arguments=arguments, result={"error": error}, note=f"Not called. {error}")
