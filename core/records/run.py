"""Runs and their results."""

import os
from datetime import datetime
from typing import Literal, Self

from pydantic import Field

from core.records.base import Record, Text
from core.records.models import ModelNames
from core.records.outcome import Tally, Verdict

Status = Literal["running", "finished", "cancelled", "interrupted"]
Purpose = Literal["main", "old", "new"]
"""Only main results count in the pass rate. The others confirm a flip, on the old or the new version."""


class ModelChoice(Record):
    """What a command's own environment says about models."""

    names: ModelNames = ModelNames()
    endpoint_url: Text = ""

    @classmethod
    def from_environment(cls) -> Self:
        names = {
            role: os.environ.get(f"REHEARSAL_{role.upper()}_MODEL", "") for role in ("customer", "judge", "handoff")
        }
        usual_url = "https://api.openai.com/v1" if os.environ.get("OPENAI_API_KEY") else ""
        return cls(
            names=ModelNames(default=os.environ.get("OPENAI_MODEL", ""), **names),
            endpoint_url=os.environ.get("OPENAI_BASE_URL") or usual_url,
        )


class RunOptions(Record):
    repeat: int = Field(1, ge=1, le=10)
    concurrency: int | None = Field(None, ge=1, le=1000)
    models: ModelChoice = ModelChoice()


class RunRequest(RunOptions):
    tests: tuple[Text, ...] | None = None
    """Names; None for all."""
    changed: bool = False
    confirm: bool = False
    """Confirm flips, though every chat is played afresh."""
    note: Text = Field("", max_length=500)
    """What changed inside a bot that runs elsewhere."""


class Run(Record):
    id: str
    job: str
    """Which kind of work this is, such as "chats"."""
    subject_id: str
    """The agent or prompt suite."""
    subject_name: str
    title: str
    """How it was started, in the button's words."""
    version: int
    whole: bool
    """Whether it covers every test. Others stay off the trend line."""
    repeats: int
    planned: int
    names: ModelNames
    endpoint: str
    concurrency: int | None = None
    started_by: str
    started_at: datetime
    status: Status = "running"
    finished_at: datetime | None = None
    stop_reason: str = ""
    tally: Tally = Tally()
    carried_over: int = 0

    @property
    def complete(self) -> bool:
        return (
            self.status == "finished"
            and not self.tally.errors
            and not (self.stop_reason and self.tally.total < self.planned)
        )


class Result(Record):
    """One test played once, without its transcript: see `Outcome`."""

    id: str
    run_id: str
    agent_id: str
    version: int
    test_id: str
    revision: int
    test_name: str
    tags: tuple[str, ...]
    repeat: int
    purpose: Purpose
    verdict: Verdict
    overridden: bool = False
    """A person set `verdict`; the outcome keeps the judge's."""
    reason: str
    basis: str
    """Stands for the test's revision, its customer and its judge. Only equal bases are compared."""
    agent_model: str
    attempt: str
    """Where the journal keeps this chat's answers."""
    carried_from: str = ""
    """The run in which this chat was really played, if not this one."""
    reused_answers: int = 0
    used_a_model: bool = False
    """Or an outside bot: either way, playing it again could end differently."""
    articles: tuple[str, ...] = ()
    reply_seconds: float | None = None
    customer_at_fault: bool = False
    finished_at: datetime


class Spending(Record):
    """What one model was paid for, in one role."""

    role: str
    model: str
    calls: int
    input_tokens: int
    cached_tokens: int
    output_tokens: int
