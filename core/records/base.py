"""What all records have in common."""

import hashlib
import json
import os
import re
import time
from datetime import UTC, datetime
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from core.records.errors import Invalid
from core.records.text import clean

Json = dict[str, Any]

_LINE_END = re.compile(r"\r\n?")


def _typed_text(value: object) -> object:
    # YAML and spreadsheets hand over "1042" as a number.
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    return _LINE_END.sub("\n", clean(value)).strip() if isinstance(value, str) else value


def _typed_name(value: object) -> object:
    # People wrap a long name in a spreadsheet's cell.
    return " ".join(map(str, _typed_lines(value))) if isinstance(value, str) else _typed_text(value)


def _typed_lines(value: object) -> tuple[object, ...]:
    items = value if isinstance(value, list | tuple) else [value]
    lines: list[object] = []
    for item in map(_typed_text, items):
        lines += [line.strip() for line in item.split("\n")] if isinstance(item, str) else [item]
    return tuple(line for line in lines if line not in ("", None))


Text = Annotated[str, BeforeValidator(_typed_text)]
"""Text as typed, trimmed and safe to store."""

Lines = Annotated[tuple[str, ...], BeforeValidator(_typed_lines)]
"""A list, which may be typed as one item a line."""

Name = Annotated[str, Field(min_length=1, max_length=80), BeforeValidator(_typed_name)]


class FieldsError(ValueError):
    """Lets a check of a whole record say which fields are at fault."""

    def __init__(self, causes: dict[str, str]) -> None:
        super().__init__(" ".join(causes.values()))
        self.causes = causes


class Record(BaseModel):
    # Building validators on first use keeps commands quick to start.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def parse(cls, data: object) -> Self:
        """Validate what a person gave, and word each problem for them."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            causes = {field: cause for problem in error.errors() for field, cause in _causes(problem)}
            raise Invalid(fields=causes) from None

    def but(self, **changes: object) -> Self:
        """A copy with some fields changed, not validated again."""
        return self.model_copy(update=changes)

    def as_json(self) -> Json:
        return self.model_dump(mode="json")


def _causes(problem: ErrorDetails) -> list[tuple[str, str]]:
    path = [str(step) for step in problem["loc"]]
    if isinstance(error := problem.get("ctx", {}).get("error"), FieldsError):
        return [(".".join([*path, field]), cause) for field, cause in error.causes.items()]
    return [(".".join(path), _cause(problem))]


def _cause(problem: ErrorDetails) -> str:
    limits = problem.get("ctx", {})
    match problem["type"]:
        case "missing" | "string_too_short":
            return "This is required."
        case "too_short" if isinstance(problem["input"], str):
            return "This is required."
        case "string_too_long" | "too_long" if isinstance(problem["input"], str):
            return f"At most {limits['max_length']:,} characters; this has {len(str(problem['input'])):,}."
        case "extra_forbidden":
            return "There is no such setting. Check its spelling."
        case "value_error":
            return str(limits["error"])
    return problem["msg"].replace("Input should be", "This must be") + "."


def now() -> datetime:
    return datetime.now(UTC)


def new_id() -> str:
    """Ids sort by time, which lets the database skip old rows."""
    return f"{time.time_ns() // 1000:013x}{os.urandom(4).hex()}"


def digest(value: object) -> str:
    """A fingerprint of any JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]
