"""What came of playing one test once."""

from collections.abc import Iterable
from typing import Literal, Self

from core.records.base import Record, Text
from core.records.chat import Message
from core.records.text import counted

Verdict = Literal["pass", "fail", "error"]
Ending = Literal["customer_done", "script_done", "max_turns", "handoff", "cut_short"]

VERDICT_LABELS: dict[Verdict, str] = {"pass": "Pass", "fail": "Fail", "error": "Error"}


class Check(Record):
    kind: Literal["rule", "criterion", "facts"]
    label: Text
    met: bool | None
    """None when it could not be decided."""
    reason: Text
    evidence: tuple[int, ...] = ()
    """Message numbers, from 1."""


class Observable(Record):
    """What can be known of an agent's doings. A check on anything else is an Error."""

    reports_tools: bool = True
    tools: frozenset[str] | None = frozenset()
    """The tools that exist; None when an outside bot's own tools are not listed."""
    reports_handoff: bool = True


class Cast(Record):
    """The model in each role; empty where none was needed."""

    customer: str = ""
    agent: str = ""
    judge: str = ""
    judge_prompt: str = ""
    handoff: str = ""

    def fits(self, other: Self) -> bool:
        """Whether every model that played here would play there too."""
        return all(model in ("", getattr(other, role)) for role, model in self)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.customer, self.agent, self.handoff, self.judge))))


class Outcome(Record):
    verdict: Verdict
    reason: Text
    transcript: tuple[Message, ...] = ()
    checks: tuple[Check, ...] = ()
    cast: Cast = Cast()
    ending: Ending = "cut_short"
    customer_fault: Text = ""
    """How the simulated customer broke its brief, if the judge says that it did."""


class Tally(Record):
    """The one place where a pass rate is computed and worded."""

    passed: int = 0
    failed: int = 0
    errors: int = 0
    overrides: int = 0
    """How many of these verdicts a person set against the judge."""

    @classmethod
    def of(cls, verdicts: Iterable[Verdict]) -> Self:
        seen = list(verdicts)
        return cls(passed=seen.count("pass"), failed=seen.count("fail"), errors=seen.count("error"))

    @property
    def judged(self) -> int:
        return self.passed + self.failed

    @property
    def total(self) -> int:
        return self.judged + self.errors

    @property
    def pass_rate(self) -> float | None:
        return self.passed / self.judged if self.judged else None

    @property
    def mixed(self) -> bool:
        return bool(self.passed and self.failed)

    @property
    def counts(self) -> str:
        return f"{self.passed:,} of {self.judged:,}"

    @property
    def sentence(self) -> str:
        overrides = f" (includes {counted(self.overrides, 'override')})" if self.overrides else ""
        if self.errors and not self.judged:
            return f"{counted(self.errors, 'error')}, nothing judged"
        if self.errors:
            return f"{self.counts} judged passed, {counted(self.errors, 'error')}{overrides}"
        if self.pass_rate is None:
            return "No results"
        return f"{percent(self.pass_rate)} passed, {self.counts}{overrides}"

    def plus(self, verdict: Verdict) -> Self:
        field = {"pass": "passed", "fail": "failed", "error": "errors"}[verdict]
        return self.but(**{field: getattr(self, field) + 1})


def percent(share: float) -> str:
    """Never rounds to all or nothing: 999 of 1,000 is 99%."""
    whole = int(share * 100 + 0.5)
    return f"{whole if share in (0, 1) else min(max(whole, 1), 99)}%"
