"""What a test states for each tool, as one line a tool that reads back exactly."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress

from pydantic import JsonValue

from core.records.base import Json
from core.records.inbound import read_json
from core.records.test import Situation

# JSON leaves these as they are, and Python ends a line at them.
_RARE_LINE_ENDS = re.compile("[\x85\u2028\u2029]")


def as_lines(stated: Mapping[str, JsonValue], field: str) -> str:
    """Text stays bare where it can. Anything else is JSON."""

    def written(said: JsonValue) -> str:
        is_bare = isinstance(said, str) and said.splitlines() == [said.strip()] == [said] and _read(said, field) == said
        return str(said) if is_bare else _as_json(said)

    return "\n".join(f"{tool}: {written(said)}" for tool, said in stated.items())


def from_lines(typed: str, field: str) -> Json:
    """`field` is "tool_results" or "tool_failures". Raises Invalid."""
    return {tool: _read(said, field) for tool, said in getattr(Situation.parse({field: typed}), field).items()}


def _read(said: str, field: str) -> JsonValue:
    with suppress(ValueError):
        value: JsonValue = read_json(said)
        # As a number, a price of 1.10 would lose a digit.
        exact = isinstance(value, dict | list) or _as_json(value) == said
        if isinstance(value, str) or (exact and field == "tool_results"):
            return value
    return said


def _as_json(value: JsonValue) -> str:
    return _RARE_LINE_ENDS.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))
