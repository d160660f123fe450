"""Two runs side by side, test by test."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import Literal, NamedTuple, get_args

from core.records.outcome import Tally, percent
from core.records.run import Run
from core.records.text import counted, listed
from core.records.trend import Cell
from core.store import Database, trends
from core.store.trends import Slice

Difference = Literal[
    "Worse",
    "Better",
    "Error",
    "Test edited",
    "Judge changed",
    "Overridden earlier",
    "Only in the later run",
    "Only in the earlier run",
    "Same",
]
Direction = Literal["better", "worse", "same", "unclear"]

COMPARABLE: tuple[Difference, ...] = ("Worse", "Better", "Same")
_ORDER: tuple[Difference, ...] = get_args(Difference)
_NOT_COMPARED: dict[Difference, str] = {
    "Only in the later run": "new test",
    "Test edited": "edited test",
    "Judge changed": "differently judged test",
    "Overridden earlier": "earlier overridden test",
}
_CLEAR_OF_NOISE = 2
"""In standard deviations."""


class Pair(NamedTuple):
    name: str
    before: Cell | None
    after: Cell | None
    difference: Difference
    shift: float = 0
    """The change in this test's pass rate, from -1 to 1."""
    certain: bool = False
    """No model took part, or a check confirmed the change."""


@dataclass(frozen=True)
class Pairing:
    earlier: Run
    later: Run
    pairs: Sequence[Pair]
    """What got worse comes first."""

    @cached_property
    def alike(self) -> list[tuple[Cell, Cell]]:
        """The tests that both runs judged, in the same wording and with the same judge."""
        return [(p.before, p.after) for p in self.pairs if p.before and p.after and p.difference in COMPARABLE]

    @cached_property
    def tallies(self) -> tuple[Tally, Tally]:
        """Of those tests, before and after."""
        return added([before.tally for before, _ in self.alike]), added([after.tally for _, after in self.alike])

    @property
    def direction(self) -> Direction:
        """A sign test: with nothing changed, each uncertain test is as likely to move up as down."""
        net = round(sum(pair.shift for pair in self.pairs), 9)
        noise = sqrt(sum(pair.shift**2 for pair in self.pairs if not pair.certain))
        if abs(net) > _CLEAR_OF_NOISE * noise:
            return "better" if net > 0 else "worse"
        return "unclear" if net else "same"

    @property
    def movement(self) -> str:
        """As in "2 tests did worse and 1 test did better"."""
        seen = Counter(pair.difference for pair in self.pairs)
        moved = [(seen[way], way.lower()) for way in _ORDER[:2] if seen[way]]
        if not self.alike:
            return "no test can be compared"
        said = [f"{counted(count, 'test')} did {way}" for count, way in moved]
        return listed(said) or "no test did better or worse"

    @property
    def other_failures(self) -> str:
        """Those that comparing like with like would hide, as in "1 new test fails". Empty if there are none."""
        seen = Counter(pair.difference for pair in self.pairs if pair.after and pair.after.tally.failed)
        failing = {kind: seen[difference] for difference, kind in _NOT_COMPARED.items() if seen[difference]}
        said = listed([counted(count, kind) for kind, count in failing.items()])
        return said and f"{said} {'fails' if sum(failing.values()) == 1 else 'fail'}"

    @property
    def doubt(self) -> str:
        return ", too little to tell from noise" if self.direction == "unclear" else ""

    @property
    def sentence(self) -> str:
        if not self.alike:
            return "These runs have no test in common that was worded and judged the same way."
        before, after = self.tallies
        return (
            f"On the same {counted(len(self.alike), 'test')}, the pass rate was {rate(before)} and then "
            f"{rate(after)}: {self.movement}{self.doubt}."
        )


def rate(tally: Tally) -> str:
    """As in "80% (8 of 10)", for the middle of a sentence."""
    overrides = f", with {counted(tally.overrides, 'override')}" if tally.overrides else ""
    return f"{percent(tally.pass_rate or 0)} ({tally.counts}{overrides})"


def pair_up(db: Database, one: Run, other: Run, test_ids: Sequence[str] | None = None) -> Pairing:
    earlier, later = sorted((one, other), key=lambda run: run.id)
    before, after = (
        {cell.test_id: cell for cell in trends.cells(db, Slice([run.id], test_ids))} for run in (earlier, later)
    )
    confirmed = trends.confirmed_changes(db, earlier.id, later.id)
    pairs = [
        _pair(cell.test_name, before.get(test_id), after.get(test_id), confirmed.get(test_id))
        for test_id, cell in (before | after).items()
    ]
    return Pairing(earlier, later, sorted(pairs, key=lambda pair: _ORDER.index(pair.difference)))


def _pair(name: str, before: Cell | None, after: Cell | None, confirmed: str | None) -> Pair:
    if not (before and after):
        return Pair(name, before, after, "Only in the earlier run" if before else "Only in the later run")
    if (old := before.tally.pass_rate) is None or (new := after.tally.pass_rate) is None:
        return Pair(name, before, after, "Error")
    if before.basis != after.basis:
        return Pair(name, before, after, "Test edited" if before.revision != after.revision else "Judge changed")
    shift = new - old
    lacks_an_override = before.tally.overrides > after.tally.overrides and before.rate_as_judged == after.rate_as_judged
    if shift and lacks_an_override and not confirmed:
        return Pair(name, before, after, "Overridden earlier")
    certain = not (before.used_a_model or after.used_a_model) or confirmed == ("fixed" if shift > 0 else "regressed")
    return Pair(name, before, after, "Better" if shift > 0 else "Worse" if shift else "Same", shift, certain)


def added(tallies: Collection[Tally]) -> Tally:
    return Tally(**{count: sum(getattr(tally, count) for tally in tallies) for count in Tally.model_fields})
