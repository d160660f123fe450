"""Whether a bot's answers have a field at all. A search alone cannot tell an empty field from a misspelt path."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from core.agents.outside.answers import BotAnswer


def has_field(answers: Sequence[BotAnswer], path: str) -> bool:
    """A path through an empty field counts, unless another answer shows what that field holds."""
    whole = replace(answers[0], parts=[part for answer in answers for part in answer.parts])
    # A filter or a function may rightly leave nothing of a list.
    look = BotAnswer.found if re.search(r"[?(]", path) else BotAnswer.values
    return bool(look(whole, path) or look(replace(whole, parts=[_outline(whole.parts)]), path))


class _Items(list[Any]):
    """Stands for a list of any length by one item."""

    def __getitem__(self, place: Any) -> Any:
        return self if isinstance(place, slice) else super().__getitem__(0)


class _Anything:
    """Has every field, and each is empty."""

    def get(self, _field: str) -> "_Empty":
        return _Empty()


class _Empty(_Items, _Anything):
    """Stands for null, false, or an empty list or object. Any path through it leads somewhere."""

    def __init__(self) -> None:
        super().__init__([_Anything()])


def _outline(values: Sequence[Any]) -> Any:
    """One value with every field that any of them has."""
    if objects := [value for value in values if value and isinstance(value, dict)]:
        fields = defaultdict(list)
        for each in objects:
            for key, value in each.items():
                fields[key].append(value)
        return {key: _outline(found) for key, found in fields.items()}
    if items := [item for value in values if isinstance(value, list) for item in value]:
        return _Items([_outline(items)])
    return next(filter(None, values), _Empty())
