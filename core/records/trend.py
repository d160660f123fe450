"""An agent's results over time."""

from datetime import datetime
from typing import NamedTuple

from core.records.base import Record
from core.records.outcome import Tally, Verdict


class Scope(Record):
    """Which part of an agent's history to look at."""

    since: datetime | None = None
    until: datetime | None = None
    tags: tuple[str, ...] = ()
    """Tests that have any of these today, so a new tag also sorts the past."""
    like_for_like: bool = False

    def covers(self, moment: datetime) -> bool:
        return not (self.since and moment < self.since) and not (self.until and moment >= self.until)


class Totals(Record):
    """What the chosen tests came to in one run."""

    tally: Tally
    tests: int
    carried_over: int
    agent_model: str
    suite: int
    """A fingerprint of the tests and their revisions."""
    bases: int
    """The same, with each test's customer and judge."""


class Cell(NamedTuple):
    """One test in one run, all repeats together. A screen reads thousands, so it is not validated."""

    run_id: str
    test_id: str
    test_name: str
    revision: int
    basis: str
    tally: Tally
    verdict: Verdict
    """The worst of its repeats."""
    result_id: str
    """A chat with that verdict."""
    carried_over: bool
    used_a_model: bool
    rate_as_judged: float | None
    """Its pass rate without overrides."""


class Trouble(Record):
    """A test that is flaky, or that keeps failing."""

    test_id: str
    test_name: str
    tally: Tally
    since: datetime
    result_id: str
    """Its latest failure."""


class ReplyTime(Record):
    """In seconds, over each chat's average reply."""

    usual: float
    slow: float
    """Nine chats in ten were quicker."""

    @property
    def words(self) -> str:
        return "under 0.1 s" if self.usual < 0.1 else f"{self.usual:.1f} s"
