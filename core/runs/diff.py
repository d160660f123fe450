"""Word-level differences."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

_TOKEN = re.compile(r"\w+(?:[.,:@'’/-]\w+)*|\s+|.")
# Matching words takes quadratic time, so a longer rewritten stretch is shown as replaced whole.
_MOST_TOKENS = 3000


class Stretch(NamedTuple):
    """Text that is the same on both sides, or that was replaced."""

    old: str
    new: str


def word_diff(old: str, new: str) -> list[Stretch]:
    stretches: list[Stretch] = []
    for lines in _by_line(old, new):
        before, after = (_TOKEN.findall(text) for text in lines) if lines.old != lines.new else ([], [])
        for stretch in _compare(before, after) if 0 < len(before) + len(after) < _MOST_TOKENS else [lines]:
            _extend(stretches, stretch)
    return stretches


def changed_lines(old: str, new: str) -> list[Stretch]:
    return [lines for lines in _by_line(old, new) if lines.old != lines.new]


def _by_line(old: str, new: str) -> Iterator[Stretch]:
    return _compare(old.splitlines(keepends=True), new.splitlines(keepends=True))


def _compare(old: list[str], new: list[str]) -> Iterator[Stretch]:
    for _, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        yield Stretch("".join(old[old_start:old_end]), "".join(new[new_start:new_end]))


def _extend(stretches: list[Stretch], stretch: Stretch) -> None:
    """Neighbouring changes with only a space between them read better as one."""
    changed = stretch.old != stretch.new
    if changed and len(stretches) > 1 and stretches[-1] == (" ", " ") and stretches[-2].old != stretches[-2].new:
        _, earlier = stretches.pop(), stretches.pop()
        stretch = Stretch(f"{earlier.old} {stretch.old}", f"{earlier.new} {stretch.new}")
    elif not changed and stretches and stretches[-1].old == stretches[-1].new:
        same = stretches.pop().old + stretch.old
        stretch = Stretch(same, same)
    stretches.append(stretch)
