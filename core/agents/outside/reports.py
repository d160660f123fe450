"""The tools, sources and handoff that a bot reports beside its reply."""

from typing import Any, get_args

from core.agents.outside.answers import BotAnswer
from core.records.article import Passage
from core.records.base import Json, now
from core.records.chat import Message, ToolCall
from core.records.errors import Undecided
from core.records.handoff import Handoff, Trigger
from core.records.outside import BotEndpoint
from core.records.text import fold
from core.records.tools import REPORTED
from core.sandbox import read_arguments

_NO = ("", "false", "no", "none", "null", "0")


def with_reports(reply: Message, answer: BotAnswer, endpoint: BotEndpoint, turn: int) -> Message:
    tools, sources, handoffs = (
        answer.values(path) if path else [] for path in (endpoint.tools, endpoint.sources, endpoint.handoff)
    )
    handoff = next(filter(None, (_handoff(each, turn) for each in handoffs)), None)
    return reply.but(
        tools=(*reply.tools, *(_tool(each, endpoint.tools) for each in tools if each)),
        passages=tuple(dict.fromkeys([*reply.passages, *(_source(each) for each in sources if each)])),
        handoff=reply.handoff or handoff,
    )


def _first(fields: Json, *names: str) -> Any:
    return next((fields[name] for name in names if fields.get(name) is not None), None)


def _tool(reported: object, path: str) -> ToolCall:
    fields: Json = reported if isinstance(reported, dict) else {"name": reported}
    if isinstance(fields.get("function"), dict):
        fields = fields["function"]
    name = _first(fields, "name", "tool", "tool_name", "toolName", "action", "function")
    if not isinstance(name, str):
        # Passing it over could let a forbidden tool go unnoticed.
        raise Undecided(f"The bot reported a tool without a name. Make the path {path} lead to the names.")
    return ToolCall(
        name=name,
        arguments=_arguments(_first(fields, "arguments", "args", "input", "parameters")),
        result=_first(fields, "result", "output"),
        simulated=False,
        note=REPORTED,
    )


def _arguments(given: object) -> Json:
    if not isinstance(given, str):
        return given if isinstance(given, dict) else {}
    try:
        return read_arguments(given, None)
    except ValueError:
        return {"input": given}


def _source(reported: object) -> Passage:
    fields = reported if isinstance(reported, dict) else {"title": reported}
    title = _first(fields, "title", "name", "source", "url", "id") or "A source without a title"
    return Passage(article="", title=str(title), text=str(_first(fields, "text", "content", "snippet") or ""))


def _handoff(reported: object, turn: int) -> Handoff | None:
    if isinstance(reported, dict):
        flags = [value for value in reported.values() if isinstance(value, bool)]
        # {"requested": false, "reason": null} is not a handoff.
        if not any(flags or reported.values()):
            return None
        why = str(_first(reported, "trigger", "reason") or "")
    elif fold(str(reported)) in _NO:
        return None
    else:
        why = reported if isinstance(reported, str) and fold(reported) not in ("true", "yes", "1") else ""
    trigger = next((each for each in get_args(Trigger) if each == fold(why)), None)
    return Handoff(trigger=trigger, turn=turn, reason="" if trigger else why, at=now())
