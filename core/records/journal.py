"""The journal keeps each paid answer, so that a crash or a re-check does not pay for it again."""

from collections.abc import Awaitable, Callable
from typing import Literal, Protocol

from core.records.base import Json, Record
from core.records.models import ModelRole

Source = ModelRole | Literal["tool", "bot"]
"""Who answered: a model in a role, a real tool, or a bot that runs elsewhere."""


class Entry(Record):
    answer: Json
    model: str = ""
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0


class Journal(Protocol):
    async def answer(self, source: Source, request: Json, ask: Callable[[], Awaitable[Entry]]) -> Entry:
        """Return the entry kept for this request, or `ask` and keep that.

        Entries are found by position, so one chat must make its calls one after another.
        """


class NoJournal:
    """For one-off calls, such as testing a connection."""

    async def answer(self, source: Source, request: Json, ask: Callable[[], Awaitable[Entry]]) -> Entry:
        return await ask()
