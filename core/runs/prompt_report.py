"""A run of a prompt suite, scored and put into words once for the screen, the API and the terminal."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from core.prompts import Difference, difference, interval
from core.records.outcome import Tally, percent
from core.records.run import Run, Spending
from core.records.suite import Case, SuiteSettings
from core.records.suite_run import SuitePlan, Variant
from core.records.text import counted, listed
from core.runs.estimate import price
from core.runs.pairs import added, rate
from core.runs.report import Tone
from core.store import Database, case_results, runs, suites


@dataclass(frozen=True)
class Score:
    """How one variant did."""

    number: int
    """Its position in the plan."""
    variant: Variant
    label: str
    by_case: dict[str, Tally]
    spending: Spending | None
    seconds: float | None
    """The median for one answer."""

    @cached_property
    def tally(self) -> Tally:
        return added(self.by_case.values())

    @property
    def accuracy(self) -> float | None:
        return self.tally.pass_rate

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        judged = sum(bool(case.judged) for case in self.by_case.values())
        return None if self.accuracy is None else interval(self.accuracy, judged)

    @property
    def words(self) -> str:
        """With errors it gives no percentage: the answers that are missing could change it at will."""
        if self.tally.errors:
            return f"{self.tally.counts} right, {counted(self.tally.errors, 'error')}"
        return rate(self.tally) if self.tally.judged else "no score"

    @property
    def likely(self) -> str:
        """Empty with errors, which may have fallen on the hardest cases."""
        return "" if self.tally.errors else " to ".join(map(percent, self.interval or ()))

    @property
    def outlook(self) -> str:
        if self.tally.errors:
            return (
                f"Until its errors are run again, it is unknown how often {self.label} would be right on other cases."
            )
        return (
            self.likely and f"On other cases like these, {self.label} is likely to be right {self.likely} of the time."
        )

    @property
    def cost(self) -> float | None:
        return price([self.spending]) if self.spending else None

    @property
    def gap(self) -> float | None:
        """In a validation: the working score less the held-out one."""
        working = self.variant.working
        return None if working is None or self.accuracy is None else working - self.accuracy


@dataclass(frozen=True)
class SuiteReport:
    run: Run
    plan: SuitePlan
    settings: SuiteSettings
    """As they were for this run."""
    cases: dict[str, Case]
    """Those that may be shown, by key. Held-out ones count in the scores, and are never here."""
    scores: tuple[Score, ...]
    commonest_error: str

    @property
    def deciding(self) -> list[Score]:
        """The last version, on each model."""
        return [score for score in self.scores if score.variant.version == self.scores[-1].variant.version]

    @property
    def below_mark(self) -> list[Score]:
        return [s for s in self.deciding if s.accuracy is not None and s.accuracy < self.settings.pass_mark]

    @property
    def tone(self) -> Tone:
        return "bad" if self.below_mark else "good" if self.run.complete else "unsure"

    def shown(self, keys: Collection[str]) -> list[str]:
        return [key for key in keys if key in self.cases]

    def failures(self, score: Score) -> list[str]:
        """Cases that were always wrong, then flaky ones, then those with only errors."""
        keys = self.shown([key for key, tally in score.by_case.items() if tally.failed or tally.errors])
        return sorted(keys, key=lambda key: (not score.by_case[key].failed, score.by_case[key].passed))

    def fragile(self, score: Score) -> list[str]:
        return self.shown([key for key, tally in score.by_case.items() if tally.mixed])

    def baseline(self, score: Score) -> Score | None:
        """The version before, on the same model. For the first version, the first model."""
        earlier = self.scores[: score.number]
        same_model = [other for other in earlier if other.variant.model == score.variant.model]
        return next(iter([*same_model[-1:], *earlier]), None)

    def difference(self, old: Score, new: Score) -> Difference:
        return difference(old.by_case, new.by_case, len(self.scores) - 1)

    def compared(self, old: Score, new: Score) -> str:
        found = self.difference(old, new)
        if not found.cases:
            return f"{new.label} cannot be compared with {old.label}: no case was judged for both."
        moved = f"it fixed {counted(len(found.fixed), 'case')} and broke {len(found.broke):,}"
        if found.more_than_noise:
            way = "better" if found.change > 0 else "worse"
            return f"{new.label} is {way} than {old.label} by more than noise: {moved}."
        if not (found.change or found.fixed or found.broke):
            return f"{new.label} did the same as {old.label}."
        return f"{new.label} differs from {old.label} by no more than noise could explain: {moved}."

    @property
    def headline(self) -> str:
        run, mark = self.run, f"the pass mark of {self.settings.pass_mark * 100:g}%"
        if not run.complete:
            state = {"running": "Running", "finished": "Incomplete"}.get(run.status, run.status.capitalize())
            unplayed = f", {run.planned - run.tally.total:,} not run" * (run.planned > run.tally.total)
            below = f" {_labels(self.below_mark)} below {mark} so far." if self.below_mark else ""
            counts = f"{run.tally.counts} judged passed, {counted(run.tally.errors, 'error')}{unplayed}"
            return f"{state}: {counts}.{below} {run.stop_reason or self.commonest_error}".strip()
        worst = min(self.deciding, key=lambda score: score.accuracy or 0)
        where = " on the held-out cases" * bool(self.plan.validation)
        scored = f"{percent(worst.accuracy or 0)} right{where} ({worst.tally.counts} answers)"
        others = " The other models did at least as well." * (len(self.deciding) > 1)
        looks_equal = percent(worst.accuracy or 0) == percent(self.settings.pass_mark)
        verdict = "which meets" if not self.below_mark else "just below" if looks_equal else "below"
        return f"{worst.label} is {scored}, {verdict} {mark}.{others}"

    @property
    def findings(self) -> list[str]:
        """What follows the headline."""
        if self.plan.validation:
            return [*map(_gap_in_words, self.scores), _validations_in_words(self.plan.validation)]
        return [self.compared(old, new) for new in self.deciding if (old := self.baseline(new))]

    @property
    def left_out(self) -> str:
        leaks, unusable = len(self.plan.leaks), self.plan.unusable
        causes = [f"{counted(leaks, 'case')} found in a prompt"] * bool(leaks)
        causes += [f"{counted(unusable, 'case')} with no usable expected value"] * bool(unusable)
        return f"Left out of the score: {listed(causes)}." if causes else ""


def report_of(db: Database, run: Run, held_out_now: Collection[str]) -> SuiteReport:
    plan = SuitePlan.model_validate(runs.plan(db, run.id))
    suite = suites.at(db, run.subject_id, run.version)
    tallies, use = case_results.by_case(db, run.id), case_results.use(db, run.id)
    one_model = len({variant.model for variant in plan.variants}) == 1
    scores = tuple(
        Score(
            number,
            variant,
            variant.version if one_model else f"{variant.version} on {variant.model}",
            {key: tallies[number][key] for key in plan.cases if key in tallies[number]},
            *use.get(number, (None, None)),
        )
        for number, variant in enumerate(plan.variants)
    )
    in_run = set() if plan.validation else {*plan.cases, *plan.leaks} - set(held_out_now)
    cases = {key: case for case in suite.cases if (key := case.key) in in_run}
    # A provider's message may quote the request, and with it a held-out input.
    error = case_results.commonest_error(db, run.id) if run.tally.errors else ""
    return SuiteReport(
        run, plan, suite.settings, cases, scores, error.partition(" It said: ")[0] if plan.validation else error
    )


def _labels(scores: list[Score]) -> str:
    return f"{listed([score.label for score in scores])} {'is' if len(scores) == 1 else 'are'}"


def _gap_in_words(score: Score) -> str:
    working, gap = score.variant.working, score.gap
    if score.accuracy is None:
        return f"{score.label} has no held-out score."
    if score.tally.errors:
        return f"{score.label} got {score.words} on the held-out cases, so there is no gap to show yet."
    if working is None or gap is None:
        return f"{score.label} had no complete run on the working cases, so there is no gap to show."
    both = f"{percent(working)} on the working cases and {percent(score.accuracy)} on the held-out ones"
    said = f"{score.label} scores {both}: a gap of {counted(round(abs(gap) * 100), 'point')}."
    if score.interval and working > score.interval[1]:
        return f"{said} The prompt may be tuned to the working cases."
    return said


def _validations_in_words(number: int) -> str:
    caution = " Each further one makes the held-out score a little less trustworthy." * (number > 1)
    return f"This is validation number {number:,} of this suite.{caution}"
