"""The kinds of personal detail."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import regex

from core.records.base import Record, Text

Kind = Literal["name", "email", "phone", "street", "postcode", "town", "card", "bank", "order", "birth"]

KIND_LABELS: dict[Kind, str] = {
    "name": "Name",
    "email": "Email",
    "phone": "Phone",
    "street": "Street",
    "postcode": "Postcode",
    "town": "Town",
    "card": "Card",
    "bank": "Bank",
    "order": "Order or reference",
    "birth": "Date of birth",
}


class Replacement(Record):
    kind: Kind
    original: Text
    stand_in: Text


class Found(NamedTuple):
    kind: Kind
    start: int
    end: int


def matches(pattern: regex.Pattern[str], text: str) -> Iterator[Found]:
    """What the pattern's groups catch. Each group is named for its kind of detail."""
    for match in pattern.finditer(text):
        for kind in KIND_LABELS:
            if kind in pattern.groupindex:
                yield from (Found(kind, *span) for span in match.spans(kind))
