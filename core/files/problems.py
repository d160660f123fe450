"""Everything that is wrong with a file, reported at once."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby

from core.files.limits import MAX_PROBLEMS_LISTED
from core.records.errors import Invalid
from core.records.text import counted, listed

_NUMBERED = re.compile(r"((?:.*, )?(?:row|line|item)) (\d+)(, .*|)", re.IGNORECASE)
_SPANS_LISTED = 20


def refusal(likely_cause: str, message: str, fields: Mapping[str, str] | None = None) -> Invalid:
    """The likely cause comes first, as a paragraph of its own."""
    return Invalid("\n\n".join(filter(None, [likely_cause, message])), fields=fields)


class Problems:
    """Gathers causes by place, such as "Row 4, Max turns", which become the `fields` of one Invalid."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._causes: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._causes)

    def add(self, place: str, cause: str) -> None:
        self._causes.setdefault(place, cause)

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note a ValueError or an Invalid raised inside, and go on."""
        try:
            yield
        except ValueError as error:
            self.add(place, str(error))
        except Invalid as error:
            for field, cause in (error.fields or {"": str(error)}).items():
                self.add(", ".join(filter(None, [place, field])), cause)

    def raise_if_any(self, likely_cause: str = "") -> None:
        if not self._causes:
            return
        problems = _each_once(self._causes)
        lines = [f"{self._source} has {counted(len(problems), 'problem')}.", *problems[:MAX_PROBLEMS_LISTED]]
        if hidden := len(problems[MAX_PROBLEMS_LISTED:]):
            lines.append(f"And {hidden:,} more.")
        raise refusal(likely_cause, "\n".join(lines), self._causes)


def _each_once(causes: Mapping[str, str]) -> list[str]:
    """Rows with the same cause in the same column share a line."""
    alike: dict[tuple[str, str, str], list[int]] = {}
    for place, cause in causes.items():
        if found := _NUMBERED.fullmatch(place):
            alike.setdefault((found[1], found[3], cause), []).append(int(found[2]))
        else:
            alike[place, "", cause] = []
    lines = []
    for (start, column, cause), numbers in alike.items():
        place = f"{start}{'s' * (len(numbers) > 1)} {_spans(numbers)}{column}" if numbers else start
        lines.append(f"{place}: {cause}" if place else cause)
    return lines


def _spans(numbers: Sequence[int]) -> str:
    """As in "2 to 7, 9 and 10"."""
    spans: list[list[int]] = []
    for _, pairs in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        spans += [run] if len(run) > 2 else [[number] for number in run]
    said = [f"{span[0]} to {span[-1]}" if len(span) > 1 else str(span[0]) for span in spans[:_SPANS_LISTED]]
    hidden = sum(map(len, spans[_SPANS_LISTED:]))
    return listed([*said, f"{hidden:,} more"] if hidden else said)
