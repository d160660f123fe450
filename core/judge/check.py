"""The judge check: shipped chats whose verdicts are obvious. Passing it is the least that a judge must do."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from core.judge.measure import Assertion, LabelledChat, measure
from core.llm import Model
from core.records.base import Record, Text
from core.records.chat import Message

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
    chats = [
        LabelledChat(id=c.name, transcript=c.transcript, assertions=(Assertion(text=c.criterion, met=c.met),))
        for c in obvious_chats()
    ]
    mistakes = (await measure(model, chats, on_marked)).mistakes
    causes = [mark.reason for mark in mistakes if mark.judged is None]
    return JudgeScore(
        model=model.name,
        total=len(chats),
        wrong=tuple(mark.chat for mark in mistakes if mark.judged is not None),
        unanswered=len(causes),
        cause=next(iter(causes), ""),
    )
