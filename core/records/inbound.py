"""JSON from a server that we do not control."""

import json
from collections.abc import Callable
from typing import Any

from core.records.text import clean


def read_json(raw: str | bytes, scrub: Callable[[str], str] = clean) -> Any:
    """Parse `raw` with `scrub` applied to every string in it. Raises ValueError."""

    def scrubbed(value: object) -> object:
        if isinstance(value, dict):
            return {scrub(key): scrubbed(item) for key, item in value.items()}
        if isinstance(value, list):
            return [scrubbed(item) for item in value]
        return scrub(value) if isinstance(value, str) else value

    try:
        return scrubbed(json.loads(raw, parse_constant=lambda _: None))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
