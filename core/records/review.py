"""What people say of verdicts."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from core.records.agreement import Agreement
from core.records.base import Record, Text
from core.records.outcome import Outcome, Verdict

LONGEST_NOTE = 1000


class Opinion(Record):
    verdict: Literal["pass", "fail"] | None
    """None when the person cannot tell. Someone else's verdict then stands, or else the first."""
    note: Text = Field("", max_length=LONGEST_NOTE)


class Review(Opinion):
    chat: str
    """Stands for one chat under one revision of its test, in whichever runs it was carried over to."""
    first_verdict: Verdict
    reviewer: str
    reviewed_at: datetime

    @property
    def overrides(self) -> bool:
        return self.verdict not in (None, self.first_verdict)

    def contradicts(self, other: "Review") -> bool:
        """Changing one's own mind does not."""
        return self.reviewer != other.reviewer and {self.verdict, other.verdict} == {"pass", "fail"}


class JudgeUsed(Record):
    """A model under one version of the judge's prompt. Both are empty where rule checks settled the verdict."""

    model: str = ""
    prompt: str = ""


class JudgeRecord(Record):
    """From the random sample alone."""

    judge: str
    """Empty for an agent whose tests have rule checks only."""
    agreement: Agreement
    unsure: int
    """Drawn, but the reviewer could not tell."""

    @property
    def is_telling(self) -> bool:
        return self.agreement.is_telling


class BriefKeeping(Record):
    """Of the chats in which a model played the customer and the judge looked at it."""

    broke: int
    checked: int


class ReviewedChat(Record):
    """One case of the benchmark. It outlives its run."""

    chat: str
    version: int
    test_id: str
    revision: int
    verdict: Verdict
    """The reviewer's."""
    outcome: Outcome


class Benchmark(Record):
    """Judges side by side, all on the same reviewed chats."""

    reviewed: int
    compared: int
    first_verdicts: Agreement
    judges: dict[str, Agreement]
    cause: str = ""
    """Why one of the undecided chats was."""
