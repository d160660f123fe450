"""The tools, sources and handoff that a bot reports beside its reply."""

import re
from collections.abc import Sequence
from typing import Any, get_args

from core.agents.outside.answers import BotAnswer
from core.agents.outside.line import Line
from core.agents.outside.outline import has_field
from core.handoff.reported import YES, as_word, says_handoff
from core.records.article import Passage
from core.records.base import Json, now
from core.records.chat import Message, ToolCall
from core.records.errors import Undecided
from core.records.handoff import Handoff, Trigger
from core.records.tools import REPORTED
from core.sandbox import read_arguments


def with_reports(reply: Message, answers: Sequence[BotAnswer], line: Line, turn: int) -> Message:
    """`answers` are all that the bot sent on its way to this reply."""
    endpoint = line.endpoint
    tools, sources, handoffs = (
        [value for answer in answers if path for value in answer.values(path)]
        for path in (endpoint.tools, endpoint.sources, endpoint.handoff)
    )
    promised = {} if endpoint.omits_empty_fields else {"tools": endpoint.tools, "handoff": endpoint.handoff}
    handoff = next(filter(None, (_handoff(each, endpoint.handoff, turn) for each in handoffs)), None)
    # Several names in one text would hide each of them from a check.
    tools = [name for each in tools for name in (re.split("[,;\n]", each) if isinstance(each, str) else [each])]
    return reply.but(
        tools=(*reply.tools, *(_tool(each, endpoint.tools) for each in tools if each)),
        passages=tuple(dict.fromkeys([*reply.passages, *(_source(each) for each in sources if each)])),
        handoff=reply.handoff or handoff,
        silent_on=tuple(part for part, path in promised.items() if path and not has_field(line.heard, path)),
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


def _handoff(reported: object, path: str, turn: int) -> Handoff | None:
    try:
        if not says_handoff(reported):
            return None
    except ValueError:
        raise Undecided(
            f"The bot's answer does not say clearly whether it handed off. Make the path {path} lead to a yes or no."
        ) from None
    fields = reported if isinstance(reported, dict) else {"reason": "" if as_word(reported) in YES else reported}
    said = [str(fields[name]) for name in ("trigger", "reason") if fields.get(name)]
    triggers = [trigger for text in said for trigger in get_args(Trigger) if trigger == as_word(text)]
    return Handoff(
        trigger=next(iter(triggers), None),
        turn=turn,
        reason=" ".join(text for text in said if as_word(text) not in triggers),
        summary=str(fields.get("summary") or ""),
        priority="urgent" if as_word(fields.get("priority")) == "urgent" else "standard",
        at=now(),
    )
