"""JSON and JSON Lines, refused where reading them would lose a value."""

import json
import math
from typing import Any

from core.files.limits import MAX_ROWS
from core.files.upload import Upload
from core.records.base import Json
from core.records.errors import Invalid
from core.records.inbound import scrubbed
from core.records.text import clean, shorten


class _Decimal(float):
    """Keeps its digits for a field that takes text: the phrase "19.90" is not "19.9"."""

    def __init__(self, written: str) -> None:
        self._written = written

    def __str__(self) -> str:
        return self._written


def load_json(upload: Upload) -> Any:
    return _parsed(upload.text(), upload.name)


def load_json_lines(upload: Upload) -> list[tuple[int, Any]]:
    """Each value with the number of its line."""
    # Not `splitlines`, which also cuts at separators that JSON allows inside text.
    lines = upload.text().split("\n", MAX_ROWS + 1)
    if len(lines) > MAX_ROWS + 1:
        raise Invalid(f"{upload.name} has too many lines: the limit is {MAX_ROWS:,}.")
    return [(number, _parsed(line, upload.name, number)) for number, line in enumerate(lines, 1) if line.strip()]


def parse_json(text: str) -> Any:
    """Raises ValueError for text that is not JSON, and Invalid for a value that would be lost."""
    try:
        return scrubbed(json.loads(text, object_pairs_hook=_fields, parse_float=_Decimal))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _parsed(text: str, name: str, line: int | None = None) -> Any:
    try:
        return parse_json(text)
    except json.JSONDecodeError as error:
        raise Invalid(
            f"{name}, line {line or error.lineno}: this cannot be read as JSON "
            f"({error.msg.removesuffix(' at').lower()} at character {error.colno})."
        ) from None
    except ValueError:
        raise Invalid(f"{name} cannot be read: it is nested too deeply, or holds an endless number.") from None
    except Invalid as error:
        raise Invalid(f"{name}, line {line}: {error}" if line else f"{name}: {error}") from None


def _fields(pairs: list[tuple[str, Any]]) -> Json:
    fields: Json = {}
    for key, value in pairs:
        if key in fields:
            raise Invalid(f"{_field(key, pairs)} is given twice. Keep one.")
        if _is_no_number(value):
            raise Invalid(f"{_field(key, pairs)} holds NaN or Infinity. Give it a value, or leave it out.")
        fields[key] = value
    return fields


def _is_no_number(value: object) -> bool:
    if isinstance(value, list):
        return any(map(_is_no_number, value))
    return isinstance(value, float) and not math.isfinite(value)


def _field(key: str, pairs: list[tuple[str, Any]]) -> str:
    """The parser does not tell where it is, so an item is named by its first text."""
    item = next((f' of the item "{shorten(value, 40)}"' for _, value in pairs if value and isinstance(value, str)), "")
    return clean(f'"{shorten(key, 40)}"{item}')
