"""How far a judge agrees with whoever is taken to be right."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Self

from core.records.base import Record
from core.records.outcome import percent

UNKNOWN = "Unknown"
ENOUGH_REVIEWS = 20
"""With fewer, a judge's record says too little to rely on."""


class Figure(NamedTuple):
    value: str
    counts: str = ""

    def __str__(self) -> str:
        """As in "25%, 1 of 4"."""
        return ", ".join(filter(None, self))


class Agreement(Record):
    """The one place where agreement, kappa and missed failures are computed. A share of nothing is None."""

    both_passed: int = 0
    both_failed: int = 0
    missed: int = 0
    """Real failures that the judge passed."""
    false_alarms: int = 0
    """Real passes that the judge failed."""
    errors: int = 0
    """Cases that the judge did not decide. They are in no share."""

    @classmethod
    def of(cls, cases: Iterable[tuple[bool | None, bool]]) -> Self:
        """Each case is whether the judge passed it, and whether it really passes."""
        seen = Counter(cases)
        return cls(
            both_passed=seen[True, True],
            both_failed=seen[False, False],
            missed=seen[True, False],
            false_alarms=seen[False, True],
            errors=seen[None, True] + seen[None, False],
        )

    @property
    def agreed(self) -> int:
        return self.both_passed + self.both_failed

    @property
    def compared(self) -> int:
        return self.agreed + self.missed + self.false_alarms

    @property
    def real_failures(self) -> int:
        return self.both_failed + self.missed

    @property
    def is_telling(self) -> bool:
        return self.compared >= ENOUGH_REVIEWS

    @property
    def is_clean(self) -> bool:
        """With no real failure to catch, a judge that passes everything would look perfect too."""
        return self.real_failures > 0 and self.agreed == self.compared

    @property
    def share(self) -> float | None:
        return self.agreed / self.compared if self.compared else None

    @property
    def fail_recall(self) -> float | None:
        return self.both_failed / self.real_failures if self.real_failures else None

    @property
    def kappa(self) -> float | None:
        """Cohen's: 1 is full agreement, 0 is chance. None when both always gave one and the same verdict."""
        total, judged_failures = self.compared, self.both_failed + self.false_alarms
        by_chance = judged_failures * self.real_failures + (total - judged_failures) * (total - self.real_failures)
        room = total * total - by_chance
        return (total * self.agreed - by_chance) / room if room else None

    @property
    def figures(self) -> dict[str, Figure]:
        """As they are shown everywhere, by name, the most telling first."""
        return {
            "Real failures missed": share_of(self.missed, self.real_failures),
            "False alarms": share_of(self.false_alarms, self.compared - self.real_failures),
            "Agreement": share_of(self.agreed, self.compared),
            "Kappa": Figure(UNKNOWN if self.kappa is None else f"{self.kappa:z.2f}"),
        }


def share_of(part: int, whole: int) -> Figure:
    return Figure(percent(part / whole), f"{part:,} of {whole:,}") if whole else Figure(UNKNOWN)
