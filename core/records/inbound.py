"""JSON from a server that we do not control."""

import json
from collections.abc import Callable
from typing import Any

from core.records.text import clean

# Whatever is read may be stored inside other records, and serialisers have limits of their own.
_DEEPEST = 64


def read_json(raw: str | bytes, scrub: Callable[[str], str] = clean) -> Any:
    """Parse `raw` with `scrub` applied to every string in it. Raises ValueError."""
    try:
        return scrubbed(json.loads(raw, parse_constant=lambda _: None), scrub)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def scrubbed(value: object, scrub: Callable[[str], str] = clean, depth: int = 0) -> Any:
    if depth > _DEEPEST:
        raise RecursionError
    if isinstance(value, dict):
        return {scrub(key): scrubbed(item, scrub, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [scrubbed(item, scrub, depth + 1) for item in value]
    return scrub(value) if isinstance(value, str) else value
