"""A run as people read it: one sentence first, then each test."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal

from core.records.change import Comparison, Edit, Findings, ReplacedFact
from core.records.outcome import Tally, Verdict
from core.records.run import Result, Run
from core.records.text import counted, listed
from core.store import Database, results, runs
from core.store.database import until_edited

Tone = Literal["good", "unsure", "bad"]

_URGENCY = {"regressed": 0, "unconfirmed": 1, "flaky": 3, "fixed": 3}


@dataclass(frozen=True)
class TestReport:
    """One test in one run."""

    repeats: tuple[Result, ...]
    confirmations: tuple[Result, ...]
    comparison: Comparison
    tally: Tally

    @property
    def verdict(self) -> Verdict:
        return "fail" if self.tally.failed else "error" if self.tally.errors else "pass"

    @property
    def telling(self) -> Result:
        """The repeat to read first."""
        return next(result for result in self.repeats if result.verdict == self.verdict)

    @property
    def name(self) -> str:
        return self.repeats[0].test_name

    @property
    def carried_over(self) -> bool:
        return all(result.carried_from for result in self.repeats)


@dataclass(frozen=True)
class Report:
    run: Run
    tests: tuple[TestReport, ...]
    """Failures first."""
    findings: Findings

    @property
    def confirmable(self) -> list[TestReport]:
        return [test for test in self._changed("unconfirmed") if not test.comparison.replayed]

    @property
    def still_failing(self) -> list[TestReport]:
        return [test for test in self._changed("same") if test.tally.failed]

    @property
    def stale_facts(self) -> list[ReplacedFact]:
        return [fact for fact in self.findings.replaced_facts if fact.still_stands]

    def facts_expected_by(self, test_name: str) -> list[ReplacedFact]:
        return [fact for fact in self.findings.replaced_facts if test_name in fact.failing_tests]

    @property
    def tone(self) -> Tone:
        if any(test.tally.failed and test.comparison.change in ("new", "same", "regressed") for test in self.tests):
            return "bad"
        return "unsure" if self.run.tally.failed or self._reservations() or self._doubts() or self._gaps() else "good"

    @property
    def headline(self) -> str:
        problems = [*self._reservations(), *self._breaks(), *self._doubts()]
        fixed = [f"{_are(len(tests), 'test')} fixed."] if (tests := self._changed("fixed")) else []
        if not problems:
            passed = "The test passed." if len(self.tests) == 1 else f"All {len(self.tests):,} tests passed."
            if self.run.tally.failed:
                passed = f"{self.run.tally.sentence}."
            problems = [f"Nothing broke. {passed}" if self.findings.edits and not fixed else passed]
        return " ".join([*problems, *fixed, *self._gaps()])

    @property
    def steadiness(self) -> str:
        """For a run with repeats."""
        judged = [test for test in self.tests if test.tally.failed or not test.tally.errors]
        always = Tally.of(test.verdict for test in judged)
        return f"{always.counts} tests passed every time"

    def _changed(self, *changes: str) -> list[TestReport]:
        return [test for test in self.tests if test.comparison.change in changes]

    def _reservations(self) -> list[str]:
        run, tally = self.run, self.run.tally
        stopped = {"running": "Running", "cancelled": "Cancelled", "interrupted": "Interrupted"}.get(run.status)
        said = [f"{stopped}: {tally.total:,} of {counted(run.planned, 'result')} in."] if stopped else []
        if tally.errors:
            said.append(f"Incomplete: {tally.sentence}.")
        return said + [run.stop_reason] * bool(run.stop_reason)

    def _breaks(self) -> list[str]:
        said = []
        if broke := self._changed("regressed"):
            said.append(f"{counted(len(broke), 'test')} broke{_because(broke)}.")
        if still := self.still_failing:
            said.append(f"{_are(len(still), 'test')} still failing from earlier.")
        if failed := [test for test in self._changed("new") if test.tally.failed]:
            said.append(f"{counted(len(failed), 'other test' if said else 'test')} failed.")
        return said

    def _doubts(self) -> list[str]:
        unconfirmed = self._changed("unconfirmed")
        weaker = sum(test.comparison.less_reliable for test in unconfirmed)
        disputed = sum(test.comparison.disputed for test in unconfirmed)
        counts = {
            "less reliable since this change": weaker,
            "different from last time, which may be noise": len(unconfirmed) - weaker - disputed,
            "back at a verdict that a person overrode": disputed,
            "flaky": len(self._changed("flaky")),
        }
        return [f"{_are(count, 'test')} {what}." for what, count in counts.items() if count]

    def _gaps(self) -> list[str]:
        said = [still_standing(fact) for fact in self.stale_facts[:2]]
        if untested := len(self.findings.untested):
            said.append(f"{counted(untested, 'changed article')} {'has' if untested == 1 else 'have'} no test.")
        return said


@until_edited
def report_of(db: Database, run: Run) -> Report:
    """`run` holds its counts, so each new result makes a new report."""
    comparisons = results.comparisons(db, run.id)
    grouped = defaultdict(list)
    for result in results.of_run(db, run.id):
        grouped[result.test_id].append(result)
    tests = []
    for test_id, played in grouped.items():
        repeats = tuple(result for result in played if result.purpose == "main")
        confirmations = tuple(result for result in played if result.purpose != "main")
        tally = Tally.of(result.verdict for result in repeats)
        comparison = comparisons.get(test_id) or Comparison(run_id=run.id, test_id=test_id, change="new", new=tally)
        outdated = comparison.new.pass_rate != tally.pass_rate and not comparison.unsteady
        if any(result.overridden and (outdated or not result.carried_from) for result in repeats):
            comparison = _after_override(comparison, tally)
        tests.append(TestReport(repeats, confirmations, comparison, tally))
    tests.sort(key=lambda test: (["fail", "error", "pass"].index(test.verdict), _urgency(test)))
    return Report(run, tuple(tests), runs.findings(db, run.id))


def _urgency(test: TestReport) -> int:
    return _URGENCY.get(test.comparison.change, 2 if test.tally.failed else 4)


def _after_override(comparison: Comparison, tally: Tally) -> Comparison:
    """The comparison was drawn from the judge's verdict, which a person has since overruled."""
    same = tally.pass_rate == comparison.old.pass_rate
    change = "flaky" if tally.mixed else "new" if not comparison.baseline_id else "same" if same else "unconfirmed"
    return comparison.but(change=change, new=tally, suspects=(), has_cause=False, replayed=True)


def blame(edit: Edit) -> str:
    """As in "the edit to Returns"."""
    return {"added": "the new article {}", "removed": "the deletion of {}", "changed": "the edit to {}"}[
        edit.how
    ].format(edit.title)


def still_standing(fact: ReplacedFact) -> str:
    places = [counted(len(fact.articles), "article")] * bool(fact.articles) + list(fact.settings)
    places += [counted(len(fact.passing_tests), "passing test")] * bool(fact.passing_tests)
    return f'"{fact.old}" still stands in {listed(places)}.'


def _because(broke: list[TestReport]) -> str:
    causes = Counter(test.comparison.suspects[0] for test in broke if test.comparison.has_cause)
    if list(causes.values()) == [len(broke)]:
        return {1: " ", 2: ", both "}.get(len(broke), ", all ") + f"because of {blame(*causes)}"
    if not causes:
        return ""
    return ", " + listed([f"{count} because of {blame(edit)}" for edit, count in causes.most_common(3)])


def _are(count: int, noun: str) -> str:
    return f"{counted(count, noun)} {'is' if count == 1 else 'are'}"
