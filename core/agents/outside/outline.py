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


class _Empty(list[Any]):
    """Stands for null, false or an empty list. Any path through it leads to it."""

    def __init__(self) -> None:
        super().__init__([self])

    def get(self, _field: str) -> "_Empty":
        return self


def _outline(values: Sequence[Any]) -> Any:
    """One value with every field that any of them has."""
    if objects := [value for value in values if isinstance(value, dict)]:
        fields = defaultdict(list)
        for each in objects:
            for key, value in each.items():
                fields[key].append(value)
        return {key: _outline(found) for key, found in fields.items()}
    if items := [item for value in values if isinstance(value, list) for item in value]:
        return [_outline(items)]
    return next(filter(None, values), _Empty())
