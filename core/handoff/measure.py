"""How well the triggers sort labelled messages."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from typing import Literal, get_args

from pydantic import Field, field_validator

from core.handoff.triggers import Triggers
from core.records.base import Record, Text
from core.records.chat import Message
from core.records.errors import Undecided
from core.records.handoff import Trigger
from core.records.text import fold

Label = Trigger | Literal["none"]

# A second message, so that every trigger is due; an empty opening, so that it lends the message no subject.
_OPENING = (Message(role="customer", text="Hello"), Message(role="agent", text="Hello, how can I help?"))
_AT_ONCE = 16


class Labelled(Record):
    text: Text = Field(min_length=1)
    expected: Label

    @field_validator("expected", mode="before")
    @classmethod
    def _known(cls, expected: object) -> object:
        choices = ("none", *get_args(Trigger))
        if (label := fold(str(expected)).replace(" ", "_")) not in choices:
            raise ValueError(f"This must be one of: {', '.join(choices)}.")
        return label


class Tried(Labelled):
    got: Label | None
    """None when it could not be decided."""
    error: str = ""


class Measurement(Record):
    """Messages that could not be decided are in no share: they are counted in `errors`."""

    recall: dict[str, float]
    needless_rate: float | None
    judged: dict[str, int]
    """How many messages of each label were decided."""
    errors: int
    model: str = ""
    milliseconds_a_message: float
    mistakes: tuple[Tried, ...]


async def measure(triggers: Triggers, messages: Sequence[Labelled]) -> Measurement:
    slots = asyncio.Semaphore(_AT_ONCE if triggers.model else 1)

    async def tried(message: Labelled) -> Tried:
        async with slots:
            try:
                found = await triggers.on_message([*_OPENING, Message(role="customer", text=message.text)])
            except Undecided as error:
                return Tried(**dict(message), got=None, error=str(error))
        return Tried(**dict(message), got=found.trigger if found else "none")

    started = time.perf_counter()
    results = await asyncio.gather(*map(tried, messages))
    scored = _scored(results, time.perf_counter() - started)
    return scored.but(model=triggers.model.name) if triggers.model else scored


def _scored(results: Sequence[Tried], seconds: float) -> Measurement:
    judged = Counter[str](result.expected for result in results if result.got)
    right = Counter[str](result.expected for result in results if result.got == result.expected)
    return Measurement(
        recall={label: right[label] / count for label, count in judged.items() if label != "none"},
        needless_rate=(judged["none"] - right["none"]) / judged["none"] if judged["none"] else None,
        judged=dict(judged),
        errors=len(results) - judged.total(),
        milliseconds_a_message=round(1000 * seconds / max(len(results), 1), 2),
        mistakes=tuple(result for result in results if result.got != result.expected),
    )
