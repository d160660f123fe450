"""A list in one cell: one item a line, with or without bullets."""

import re
from collections.abc import Sequence

# "-5%" and "*free*" are not bullets.
_BULLET = re.compile(r"[-*–—]\s+|[•◦▪●·‣\uf0b7]\s*|-(?=[^\W\d_])")
_NUMBER = re.compile(r"\(?(\d{1,2})[.)]\s+")


def read_list(cell: str) -> list[str]:
    lines = [line.strip() for line in cell.split("\n") if line.strip()]
    numbers = [_NUMBER.match(line) for line in lines]
    # Only a count from 1 is numbering: "1. Mai" alone is a date.
    counts = len(lines) > 1 and all(
        found and int(found[1]) == place for place, found in enumerate(numbers, 1)
    )
    marks = numbers if counts else map(_BULLET.match, lines)
    return [line[mark.end() :] if mark else line for line, mark in zip(lines, marks, strict=True)]


def write_list(items: Sequence[str]) -> str:
    """Adds bullets where an item's own first characters would be taken for one."""
    plain = "\n".join(items)
    return plain if read_list(plain) == list(items) else "\n".join(f"• {item}" for item in items)
