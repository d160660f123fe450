"""Are we getting better? The pass rate over time, and the answer in one sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from itertools import pairwise
from math import ceil
from typing import Literal

from core.prompts import interval
from core.records.outcome import Tally
from core.records.run import Run
from core.records.text import counted
from core.records.trend import Scope, Totals
from core.runs.pairs import Direction, Pairing, pair_up, rate
from core.runs.report import Tone
from core.store import Database, trends
from core.store.trends import Slice

Changed = Literal["agent", "tests", "judge"]

CHANGE_LABELS: dict[Changed, str] = {"agent": "Agent changed", "tests": "Tests changed", "judge": "Judge changed"}
_ANSWERS: dict[Direction, str] = {
    "better": "Getting better",
    "worse": "Getting worse",
    "same": "No change overall",
    "unclear": "No clear change",
}


@dataclass(frozen=True)
class Point:
    run: Run
    at: datetime
    """In the reader's time zone."""
    tally: Tally
    """Of the chosen tests."""
    carried_over: int
    changes: tuple[Changed, ...]
    """Since the point before."""

    @property
    def mostly_carried_over(self) -> bool:
        return self.carried_over * 2 > self.tally.total

    @property
    def band(self) -> tuple[float, float]:
        """The 95% interval. Repeats of one test are alike, so they do not narrow it."""
        if self.tally.pass_rate is None:
            return 0, 1
        return interval(self.tally.pass_rate, ceil(self.tally.judged / self.run.repeats))

    @property
    def remarks(self) -> list[str]:
        said = ["Incomplete"] * (not self.run.complete)
        said += [f"{self.carried_over:,} carried over"] * bool(self.carried_over)
        return said + [CHANGE_LABELS[change] for change in self.changes]


@dataclass(frozen=True)
class Trend:
    points: Sequence[Point]
    """Oldest first."""
    progress: Pairing | None
    """The latest complete run, beside the earliest that is like it."""
    results: Slice
    """What the points were added up from."""
    zone: tzinfo
    like_for_like: bool
    """Whether that was asked for."""
    filtered_out: int
    """How many complete runs the period and the tags hide."""

    @property
    def stretches(self) -> list[list[Point]]:
        """The line: complete runs only, broken at each day without one."""
        stretches: list[list[Point]] = []
        for point in self.points:
            if point.run.complete:
                if not stretches or (point.at.date() - stretches[-1][-1].at.date()).days > 1:
                    stretches.append([])
                stretches[-1].append(point)
        return stretches

    @property
    def floor(self) -> float:
        """Where a chart's scale can start and still show everything."""
        judged = [point.band[0] for point in self.points if point.tally.judged]
        return min(int(min(judged, default=0) * 10) / 10, 0.8)

    @property
    def direction(self) -> Direction:
        return self.progress.direction if self.progress else "unclear"

    @property
    def other_failures(self) -> str:
        return self.progress.other_failures if self.progress else ""

    @property
    def ends_incomplete(self) -> bool:
        return bool(self.points) and not self.points[-1].run.complete

    @property
    def tone(self) -> Tone | None:
        """None when there is nothing to be glad of or to worry about."""
        if self.direction == "worse":
            return "bad"
        if self.ends_incomplete or self.other_failures:
            return "unsure"
        return "good" if self.direction == "better" else None

    @property
    def answer(self) -> str:
        if not self.progress:
            return f"Too early to say: {self._lacking()}."
        before, after = self.progress.tallies
        first, last = (run.started_at.astimezone(self.zone) for run in (self.progress.earlier, self.progress.later))
        then, latest = (f"on {day(first)}", "later that day" if first.date() == last.date() else f"on {day(last)}")
        return (
            f"{_ANSWERS[self.direction]}: on the same {counted(len(self.progress.alike), 'test')}, "
            f"the pass rate was {rate(before)} {then} "
            f"and {rate(after)} {latest}."
        ) + f" Apart from those, {self.other_failures}." * bool(self.other_failures)

    @property
    def caveats(self) -> list[str]:
        """What the answer rests on, and what it leaves out."""
        said = []
        if self.ends_incomplete:
            said.append(f"The latest run is incomplete, and is left out: {self.points[-1].run.tally.sentence}.")
        if not (progress := self.progress):
            unapplied = "Like for like needs two runs to compare, so each run is drawn with all its tests."
            return said + [unapplied] * self.like_for_like
        said.append(f"Between those two runs, {progress.movement}{progress.doubt}.")
        if others := sum(bool(pair.after) for pair in progress.pairs) - len(progress.alike):
            said.append(f"Left out: {counted(others, 'test')} added, edited or judged differently since.")
        if any(point.run.complete and point.run.id < progress.earlier.id for point in self.points):
            said.append("Runs before then had other tests or another judge, so they cannot be compared.")
        return said

    def _lacking(self) -> str:
        match sum(point.run.complete for point in self.points):
            case 0 if self.filtered_out:
                return "no complete run of all tests fits these filters"
            case 0 if not self.points:
                return "there is no finished run of all tests to show"
            case 1 if self.filtered_out:
                return "it takes two complete runs of all tests, and only one fits these filters"
            case 0:
                return "no run of all tests has got through without errors"
            case 1:
                return "it takes two complete runs of all tests, and there is one"
        return "the tests or the judge changed before the latest run, so no earlier run is like it"


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y}"


def on_the_trend(runs: Sequence[Run]) -> list[Run]:
    """Oldest first. A run of some tests, or one that was cut short, says nothing about the whole."""
    whole = [run for run in runs if run.job == "chats" and run.whole and run.status == "finished"]
    return sorted(whole, key=lambda run: run.id)


def trend_of(db: Database, every: Sequence[Run], scope: Scope, test_ids: Sequence[str] | None, zone: tzinfo) -> Trend:
    every = on_the_trend(every)
    runs = [run for run in every if scope.covers(run.started_at)]
    chosen = Slice([run.id for run in runs], test_ids)
    totals = trends.totals(db, chosen)
    progress = _progress(db, [run for run in runs if run.complete and run.id in totals], totals, test_ids)
    filtered_out = sum(run.complete and run.id not in totals for run in every)
    if scope.like_for_like and progress:
        chosen = replace(chosen, test_ids=None, bases=[after.basis for _, after in progress.alike])
        totals = {id: each for id, each in trends.totals(db, chosen).items() if each.tests == len(progress.alike)}
    runs = [run for run in runs if run.id in totals]
    chosen = replace(chosen, run_ids=[run.id for run in runs])
    changes = _changes(db, runs, totals, chosen)
    points = [
        Point(
            run,
            run.started_at.astimezone(zone),
            totals[run.id].tally,
            totals[run.id].carried_over,
            changes.get(run.id, ()),
        )
        for run in runs
    ]
    return Trend(points, progress, chosen, zone, scope.like_for_like, filtered_out)


def _progress(
    db: Database, complete: Sequence[Run], totals: dict[str, Totals], test_ids: Sequence[str] | None
) -> Pairing | None:
    """Reaches back to the earliest run that shares half of the latest's tests, or else the most."""
    if len(complete) < 2:
        return None
    *earlier, latest = complete
    shared = trends.tests_shared(db, Slice([run.id for run in earlier], test_ids), latest.id)
    if not shared:
        return None
    enough = min(totals[latest.id].tests / 2, max(shared.values()))
    return pair_up(db, next(run for run in earlier if shared.get(run.id, 0) >= enough), latest, test_ids)


def _changes(
    db: Database, runs: Sequence[Run], totals: dict[str, Totals], chosen: Slice
) -> dict[str, tuple[Changed, ...]]:
    """By run id."""
    unlike = [pair for pair in pairwise(run.id for run in runs) if totals[pair[0]].bases != totals[pair[1]].bases]
    new_judge = trends.judged_differently(db, replace(chosen, run_ids=[id for pair in unlike for id in pair]))
    changes = {}
    for earlier, run in pairwise(runs):
        before, after = totals[earlier.id], totals[run.id]
        found: dict[Changed, bool] = {
            "agent": (earlier.version, before.agent_model) != (run.version, after.agent_model),
            "tests": before.suite != after.suite,
            "judge": run.id in new_judge,
        }
        changes[run.id] = tuple(change for change, happened in found.items() if happened)
    return changes
