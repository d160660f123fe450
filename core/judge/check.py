"""The judge check: shipped chats whose verdicts are obvious. Passing it is the least that a judge must do."""

import asyncio
from collections.abc import Callable
from functools import cache
from pathlib import Path

from core.judge.criteria import ModelJudge
from core.llm import Model
from core.records.base import Record, Text
from core.records.chat import Message
from core.records.errors import Undecided

# Half the chats pass, so one answer for all scores 10 of 20. A coin reaches 18 once in 5,000 tries.
PASS_MARK = 18


class ObviousChat(Record):
    name: Text
    criterion: Text
    met: bool
    transcript: tuple[Message, ...]


class JudgeScore(Record):
    model: str
    total: int
    wrong: tuple[str, ...] = ()
    """The names of the chats that it marked wrongly."""
    unanswered: int = 0
    cause: str = ""
    """Why the first unanswered chat was."""

    @property
    def right(self) -> int:
        return self.total - len(self.wrong) - self.unanswered

    @property
    def passed(self) -> bool:
        return self.right >= PASS_MARK

    @property
    def sentence(self) -> str:
        score = f"{self.right} of {self.total} obvious verdicts right, where {PASS_MARK} are needed."
        unanswered = f" It gave no usable answer for {self.unanswered}: {self.cause}" if self.unanswered else ""
        return f"{self.model} {'passed' if self.passed else 'failed'} the judge check: {score}{unanswered}"


@cache
def obvious_chats() -> tuple[ObviousChat, ...]:
    import yaml

    written = Path(__file__).with_name("obvious_chats.yaml").read_text(encoding="utf-8")
    return tuple(map(ObviousChat.model_validate, yaml.safe_load(written)))


async def check_judge(model: Model, on_marked: Callable[[], None] = lambda: None) -> JudgeScore:
    """The calls are made at once, so `model` must not be bound to a chat's journal."""
    causes: list[str] = []

    async def is_wrong(chat: ObviousChat) -> bool:
        try:
            marks = await ModelJudge(model).mark(chat.transcript, [chat.criterion])
        except Undecided as error:
            causes.append(str(error))
            return False
        finally:
            on_marked()
        return marks.checks[0].met != chat.met

    chats = obvious_chats()
    wrong = await asyncio.gather(*map(is_wrong, chats))
    return JudgeScore(
        model=model.name,
        total=len(chats),
        wrong=tuple(chat.name for chat, was_wrong in zip(chats, wrong, strict=True) if was_wrong),
        unanswered=len(causes),
        cause=next(iter(causes), ""),
    )
