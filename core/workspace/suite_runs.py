"""Running a prompt suite, and reading what came of it."""

from collections.abc import Sequence

from core.agents import Services
from core.prompts import is_held_out, play_case
from core.records.base import Json
from core.records.errors import Conflict, Invalid, NotFound
from core.records.journal import NoJournal
from core.records.models import HOW_TO_CONNECT
from core.records.run import Run, RunOptions
from core.records.suite import Case, SavedSuite
from core.records.suite_run import MAX_CALLS, CaseOutcome, Mixup, SuitePlan, SuiteRequest
from core.records.text import counted, listed
from core.runs.prompt_estimate import SuiteEstimate, estimate_of
from core.runs.prompt_plan import judge_for, models_for, plan_for
from core.runs.prompt_report import Score, SuiteReport, report_of
from core.store import case_results, runs, settings, suites
from core.workspace import jobs, models
from core.workspace.access import Actor, needs

_NO_MODEL = f"A prompt suite needs a model. {HOW_TO_CONNECT}"


@needs("viewer")
def estimate_for(actor: Actor, suite_id: str, request: SuiteRequest) -> SuiteEstimate:
    """Raises, with the reason, if such a run could not start."""
    return _estimate(actor, suites.get(actor.db, suite_id), request)


@needs("editor")
def start(actor: Actor, suite_id: str, request: SuiteRequest) -> Run:
    saved = suites.get(actor.db, suite_id)
    plan = _estimate(actor, saved, request).plan
    if not request.holdout:
        return jobs.launch(actor, _details(saved, "Run suite", plan, request.repeat), plan, request)
    variants = [v.but(working=case_results.working_score(actor.db, suite_id, v.basis)) for v in plan.variants]
    plan = plan.but(variants=tuple(variants), validation=validations(actor, suite_id) + 1)

    def count_it(_: Run) -> None:
        # Apart from the runs, so that clearing old ones does not reset the count.
        settings.put(actor.db, f"validations/{suite_id}", plan.validation)

    details = _details(saved, f"Validate {variants[0].version}", plan, request.repeat)
    return jobs.launch(actor, details, plan, request, count_it)


@needs("editor")
def rerun_errors(actor: Actor, run_id: str) -> Run:
    """A new, whole run, in which the results that were judged are carried over."""
    run = _suite_run(actor, run_id)
    saved, plan = suites.get(actor.db, run.subject_id), SuitePlan.model_validate(runs.plan(actor.db, run_id))
    if run.tally.judged == run.planned:
        raise Invalid("This run has no errors to run again.")
    connection = models.connection(actor.workspace)
    same_endpoint = connection.endpoint and connection.endpoint.identity == run.endpoint
    if saved.revision != run.version or not same_endpoint or plan.judge != judge_for(connection, saved.settings):
        raise Conflict("The suite or its models have changed since this run. Start a new run instead.")
    return jobs.launch(
        actor,
        _details(saved, "Re-run errors", plan, run.repeats),
        plan,
        RunOptions(repeat=run.repeats, concurrency=run.concurrency),
        lambda new: case_results.carry_over(actor.db, run_id, new.id),
    )


@needs("editor")
def try_message(actor: Actor, suite_id: str, version: str, model: str, message: str) -> CaseOutcome:
    """One call, just as in a run, and stored nowhere."""
    suite, case = suites.get(actor.db, suite_id).settings, Case.parse({"input": message})
    if version not in suite.versions:
        raise NotFound(f'This suite has no version "{version}" any more.')

    async def play(services: Services) -> CaseOutcome:
        return await play_case(suite, version, model, case, services.models(NoJournal()))

    return jobs.with_services(actor.workspace, play)


@needs("viewer")
def configured_models(actor: Actor, suite_id: str) -> list[str]:
    """Those that a run would use now."""
    return models_for(models.connection(actor.workspace), suites.get(actor.db, suite_id).settings.models)


@needs("viewer")
def model_change(actor: Actor, suite_id: str) -> str:
    """Says so if a model that would be used now was not in the last run."""
    tested = case_results.last_tested_models(actor.db, suite_id)
    untested = [model for model in configured_models(actor, suite_id) if model not in tested]
    if not (tested and untested):
        return ""
    return f"This suite now uses {listed(untested)}, but was last tested on {listed(tested)}. Run it again."


@needs("viewer")
def validations(actor: Actor, suite_id: str) -> int:
    return int(settings.get(actor.db, f"validations/{suite_id}") or 0)


@needs("viewer")
def report(actor: Actor, run_id: str) -> SuiteReport:
    run = _suite_run(actor, run_id)
    now = suites.at(actor.db, run.subject_id, suites.last_revision(actor.db, run.subject_id))
    return report_of(actor.db, run, [case.key for case in now.cases if is_held_out(case, now.settings.holdout)])


@needs("viewer")
def run_of(actor: Actor, suite_id: str, run_id: str) -> Run | None:
    """None if it has been cleared, or is not this suite's."""
    try:
        run = jobs.get(actor, run_id)
    except NotFound:
        return None
    return run if run.subject_id == suite_id else None


@needs("viewer")
def outcomes(actor: Actor, of: SuiteReport, score: Score, keys: Sequence[str]) -> dict[str, list[CaseOutcome]]:
    """For each of these cases that may be shown, its repeats in order."""
    return case_results.outcomes(actor.db, of.run.id, score.number, of.shown(keys))


@needs("viewer")
def confusion(actor: Actor, of: SuiteReport, score: Score, field: str) -> list[Mixup]:
    return case_results.confusion(actor.db, of.run.id, score.number, field)


def _suite_run(actor: Actor, run_id: str) -> Run:
    run = jobs.get(actor, run_id)
    if run.job != "prompts":
        raise NotFound("This is not a run of a prompt suite.")
    return run


def _estimate(actor: Actor, saved: SavedSuite, request: SuiteRequest) -> SuiteEstimate:
    suite = suites.at(actor.db, saved.id, saved.revision)
    plan = plan_for(suite, request, models.connection_for(actor.workspace, request.models))
    if not plan.cases:
        raise Invalid(_why_no_cases(plan, holdout=request.holdout))
    if not plan.variants:
        raise Invalid(_NO_MODEL)
    estimate = estimate_of(suite, plan, request.repeat)
    if estimate.calls > MAX_CALLS:
        raise Invalid(f"{estimate.sentence}. The limit is {MAX_CALLS:,} a run: choose fewer of something.")
    return estimate


def _why_no_cases(plan: SuitePlan, *, holdout: bool) -> str:
    if plan.leaks:
        return f"Nothing can be scored: every usable case ({len(plan.leaks):,}) also stands in a prompt."
    if plan.unusable:
        return f"Nothing can be scored: {counted(plan.unusable, 'case')} had no usable expected value."
    if holdout:
        return "No case is held out. Set a held-out share, or mark cases in a holdout column."
    return "There are no working cases to run. Add some first."


def _details(saved: SavedSuite, title: str, plan: SuitePlan, repeats: int) -> Json:
    subject = {"job": "prompts", "subject_id": saved.id, "subject_name": saved.name, "version": saved.revision}
    planned = len(plan.cases) * len(plan.variants) * repeats
    return {**subject, "title": title, "whole": not plan.validation, "planned": planned}
