"""JSON and JSON Lines."""

import json
from typing import Any

from core.files.limits import MAX_ROWS
from core.files.upload import Upload
from core.records.errors import Invalid
from core.records.inbound import read_json


def load_json(upload: Upload) -> Any:
    return _parsed(upload.text(), upload.name, 0)


def load_json_lines(upload: Upload) -> list[tuple[int, Any]]:
    """Each value with the number of its line."""
    # Not `splitlines`, which also cuts at separators that JSON allows inside text.
    lines = upload.text().split("\n", MAX_ROWS + 1)
    if len(lines) > MAX_ROWS + 1:
        raise Invalid(f"{upload.name} has too many lines: the limit is {MAX_ROWS:,}.")
    return [(above + 1, _parsed(line, upload.name, above)) for above, line in enumerate(lines) if line.strip()]


def _parsed(text: str, name: str, lines_above: int) -> Any:
    try:
        return read_json(text)
    except json.JSONDecodeError as error:
        raise Invalid(
            f"{name}, line {lines_above + error.lineno}: this cannot be read as JSON "
            f"({error.msg.removesuffix(' at').lower()} at character {error.colno})."
        ) from None
    except ValueError:
        raise Invalid(f"{name} cannot be read: it is nested too deeply, or holds an endless number.") from None
