"""Cutting a long article into parts that each read well alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

LONGEST = 1500
"""Characters. An article up to this long stays whole."""

_HEADING = re.compile(r"^#{1,6}[ \t]+\S.*$", re.MULTILINE)
_LONGEST_HEADING = 200
# From the best place for a cut to the worst. A line that ends in a colon stays with what it introduces.
_BREAKS = [
    re.compile(pattern) for pattern in (r"(?<![:\n])\n{2,}", r"(?<![:\n])\n+", r"(?<!\d)[.!?…।]\s+|[。！？]", r"\s+")
]


class Part(NamedTuple):
    heading: str
    """Of the section that it is from, if the article was cut and has sections."""
    text: str


def cut(body: str) -> list[Part]:
    if len(body) <= LONGEST:
        return [Part("", body)]
    return [
        Part(heading, f"{heading}\n\n{piece.strip()}".strip())
        for heading, section in _sections(body)
        for piece in _pieces(section)
        if piece.strip()
    ]


def _sections(body: str) -> Iterator[tuple[str, str]]:
    heading, start = "", 0
    for found in _HEADING.finditer(body):
        text = body[start : found.start()].strip()
        following = found[0].strip("# \t")
        if heading and not text:
            # A heading straight after another narrows it.
            following = f"{heading}\n{following}"
        if len(following) <= _LONGEST_HEADING:
            yield heading, text
            heading, start = following, found.end()
    rest = body[start:].strip()
    yield (heading, rest) if rest else ("", heading)


def _pieces(text: str) -> list[str]:
    pieces, start = [], 0
    while len(text) - start > LONGEST:
        # Halving the last stretch avoids a stub at the end.
        room = min(LONGEST, (len(text) - start) * 2 // 3)
        end = _best_break(text, start + room // 3, start + room)
        pieces.append(text[start:end])
        start = end
    return [*pieces, text[start:]]


def _best_break(text: str, earliest: int, latest: int) -> int:
    for kind in _BREAKS:
        if found := list(kind.finditer(text, earliest, latest)):
            return found[-1].end()
    return latest
