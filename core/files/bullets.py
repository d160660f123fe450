"""A list in one cell: one item a line, with or without bullets."""

import re
from collections.abc import Sequence
from typing import Literal

ListStyle = Literal["exact", "sentences", "names"]
"""Exact text loses only what is surely a bullet. Names may also be divided by commas."""

# "-5%" and "*free*" are not bullets.
_BULLET = re.compile(r"[-*–—]\s+|[•◦▪●·‣\uf0b7]\s*")
_NUMBER = re.compile(r"\(?(\d{1,2})[.)]\s+")
_SENTENCE_MARK = re.compile(rf"{_BULLET.pattern}|{_NUMBER.pattern}|-(?=[^\W\d_])")


def read_list(cell: str, style: ListStyle) -> list[str]:
    lines = [line.strip() for line in cell.split("\n") if line.strip()]
    mark = _SENTENCE_MARK if style == "sentences" else _NUMBER if _counts_from_one(lines) else _BULLET
    items = []
    for line in lines:
        if found := mark.match(line):
            items.append(line[found.end() :])
        else:
            items += map(str.strip, re.split("[,;]", line)) if style == "names" else [line]
    return items


def _counts_from_one(lines: list[str]) -> bool:
    """Alone, "1. Mai" is a date."""
    numbers = map(_NUMBER.match, lines)
    return len(lines) > 1 and all(found and int(found[1]) == place for place, found in enumerate(numbers, 1))


def write_list(items: Sequence[str], style: ListStyle) -> str:
    """Adds bullets where the items would otherwise not be read back as they are."""
    plain = "\n".join(items)
    return plain if read_list(plain, style) == list(items) else "\n".join(f"• {item}" for item in items)
