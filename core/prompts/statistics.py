"""How sure a score is. The unit is the case: repeats of one case are not independent evidence."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import hypot, lcm, sqrt
from statistics import NormalDist

from core.records.outcome import Tally

CHANCE = 0.05
"""How often noise alone may be called a real difference, and an interval may miss."""
_Z = NormalDist().inv_cdf(1 - CHANCE / 2)
_EXACT_UP_TO = 40
# Any pass rate over at most ten repeats is a whole number of these parts.
_PARTS = lcm(*range(1, 11))


def interval(accuracy: float, cases: int) -> tuple[float, float]:
    """Wilson's 95% interval, as if each case had been run once. More repeats never narrow it."""
    pull = _Z**2 / cases
    middle = (accuracy + pull / 2) / (1 + pull)
    reach = _Z * sqrt((accuracy * (1 - accuracy) + pull / 4) / cases) / (1 + pull)
    return (middle - reach if accuracy > 0 else 0.0), (middle + reach if accuracy < 1 else 1.0)


@dataclass(frozen=True)
class Difference:
    """Over the cases that were judged on both sides."""

    cases: int
    change: float
    """In accuracy, from -1 to 1."""
    fixed: list[str]
    """Right in most repeats now, and wrong in most before."""
    broke: list[str]
    p_value: float
    more_than_noise: bool


def difference(old: Mapping[str, Tally], new: Mapping[str, Tally], comparisons: int = 1) -> Difference:
    """Each of several `comparisons` is held to a higher bar, or one of them would pass by luck."""
    rates = {
        key: (before, after)
        for key, tally in new.items()
        if key in old and (before := old[key].pass_rate) is not None and (after := tally.pass_rate) is not None
    }
    steps = [round((after - before) * _PARTS) for before, after in rates.values() if before != after]
    p_value = _chance_of_as_much(steps)
    return Difference(
        cases=len(rates),
        change=sum(steps) / _PARTS / max(len(rates), 1),
        fixed=[key for key, (before, after) in rates.items() if before < 0.5 < after],
        broke=[key for key, (before, after) in rates.items() if after < 0.5 < before],
        p_value=p_value,
        more_than_noise=p_value < CHANCE / comparisons,
    )


def _chance_of_as_much(steps: Sequence[int]) -> float:
    """A paired permutation test: were the two alike, each case's step could as well have gone the other way."""
    total = abs(sum(steps))
    if len(steps) > _EXACT_UP_TO:
        corrected = max(total - min(map(abs, steps)), 0)
        return 2 * NormalDist(0, hypot(*steps)).cdf(-corrected)
    ways = Counter({0: 1})
    for step in steps:
        before, ways = ways, Counter()
        for reached, count in before.items():
            ways[reached + step] += count
            ways[reached - step] += count
    return sum(count for reached, count in ways.items() if abs(reached) >= total) / ways.total()
