"""Is a flipped test a real change, or only noise? A sequential likelihood-ratio test decides.

The constants were chosen against the simulation in tests/runs/test_evidence.py.
"""

from dataclasses import dataclass, replace
from math import exp, log
from statistics import fmean
from typing import Literal

from core.records.change import Change
from core.records.outcome import Tally, Verdict

WORKING, BROKEN = 0.9, 0.1
"""A real change: the test's pass rate on one version and on the other."""
UNCHANGED = (0.98, 0.7, 0.5)
"""No change: one of these pass rates, on both versions."""
CLEARLY_CHANGED, CLEARLY_NOT = 150.0, 1.0
MOST_CHATS = 8
"""On each version: the chat that flipped, and up to seven more."""

Side = Literal["old", "new"]


def _odds_of_change(better: Tally, worse: Tally) -> float:
    def log_chance(tally: Tally, rate: float) -> float:
        return tally.passed * log(rate) + tally.failed * log(1 - rate)

    # A test that still passes now and then is less reliable, not broken, however steady it was.
    if worse.passed > 1:
        return 0
    changed = log_chance(better, WORKING) + log_chance(worse, BROKEN)
    return 1 / fmean(exp(log_chance(better, rate) + log_chance(worse, rate) - changed) for rate in UNCHANGED)


@dataclass(frozen=True)
class Evidence:
    """A test's results on the old and the new version. Errors are no evidence."""

    old: Tally
    new: Tally
    can_replay_old: bool = True
    certain: bool = False
    """No model takes part, so one chat shows everything."""
    varies: bool = False
    """Other results already show that the old version gives mixed outcomes."""
    unchanged: bool = False
    """Old and new are the very same agent."""

    @property
    def flipped(self) -> bool:
        return self.old.pass_rate != self.new.pass_rate and not (self.old.mixed and not self.new.failed)

    def plus(self, side: Side, verdict: Verdict) -> "Evidence":
        if side == "old":
            return replace(self, old=self.old.plus(verdict))
        return replace(self, new=self.new.plus(verdict))

    def next_side(self) -> Side | None:
        """The version to play once more, or None when the evidence is clear or enough has been spent."""
        odds = max(_odds_of_change(self.old, self.new), _odds_of_change(self.new, self.old))
        sides: dict[Side, Tally] = {"old": self.old, "new": self.new} if self.can_replay_old else {"new": self.new}
        tried_again = all(tally.total > 1 for tally in sides.values())
        if self.certain or (tried_again and not CLEARLY_NOT < odds < CLEARLY_CHANGED):
            return None
        # The failing side goes first: one pass there is the quickest sign of noise.
        side = min(sides, key=lambda name: (sides[name].total, sides[name].pass_rate or 0))
        return side if sides[side].total < MOST_CHATS else None

    def change(self) -> Change:
        """What a flip amounts to."""
        if self.certain:
            return "regressed" if self.new.failed else "fixed"
        if _odds_of_change(self.old, self.new) >= CLEARLY_CHANGED:
            return "regressed"
        if _odds_of_change(self.new, self.old) >= CLEARLY_CHANGED and self.new.failed <= 1:
            return "fixed"
        mixed_before = self.old.mixed or self.varies or (self.unchanged and self.new.mixed)
        replayed_or_mixed = self.new.mixed or (self.old.mixed and not self.new.failed)
        return "flaky" if mixed_before and replayed_or_mixed else "unconfirmed"
