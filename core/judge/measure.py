"""A judge against chats whose right marks are known."""

import asyncio
from collections.abc import Callable, Sequence

from pydantic import ConfigDict, Field

from core.judge.criteria import ModelJudge, judge_prompt_version
from core.llm import Model
from core.records.agreement import Agreement
from core.records.base import Record, Text
from core.records.chat import Message
from core.records.errors import Undecided

MOST_CHATS = 5000


class Assertion(Record):
    # Published sets keep other fields beside these, such as a justification.
    model_config = ConfigDict(extra="ignore")

    text: Text = Field(min_length=1, max_length=2000)
    met: bool


class LabelledChat(Record):
    id: Text
    transcript: tuple[Message, ...]
    assertions: tuple[Assertion, ...] = Field(min_length=1, max_length=50)


class Marked(Record):
    chat: str
    assertion: str
    expected: bool
    judged: bool | None
    reason: str


class Measurement(Record):
    """Counted by assertion, not by chat."""

    model: str
    judge_prompt: str
    chats: int
    counts: Agreement
    mistakes: tuple[Marked, ...]
    """Undecided assertions too."""


async def measure(
    model: Model, chats: Sequence[LabelledChat], on_marked: Callable[[], None] = lambda: None
) -> Measurement:
    """One call a chat, as in a run. They are made at once, so `model` must not be bound to a chat's journal."""
    calls = [asyncio.create_task(_mark(model, chat, on_marked)) for chat in chats]
    try:
        marked = [mark for marks in await asyncio.gather(*calls) for mark in marks]
    finally:
        # What stops one call, such as a refused key, must not leave the others waiting their turn.
        for call in calls:
            call.cancel()
    return Measurement(
        model=model.name,
        judge_prompt=judge_prompt_version(),
        chats=len(chats),
        counts=Agreement.of((mark.judged, mark.expected) for mark in marked),
        mistakes=tuple(mark for mark in marked if mark.judged != mark.expected),
    )


async def _mark(model: Model, chat: LabelledChat, on_marked: Callable[[], None]) -> list[Marked]:
    try:
        marks = await ModelJudge(model).mark(chat.transcript, [each.text for each in chat.assertions])
        said = [(check.met, check.reason) for check in marks.checks]
    except Undecided as error:
        said = [(None, str(error))] * len(chat.assertions)
    on_marked()
    return [
        Marked(chat=chat.id, assertion=assertion.text, expected=assertion.met, judged=met, reason=reason)
        for assertion, (met, reason) in zip(chat.assertions, said, strict=True)
    ]
