"""Second opinions: judging a run's saved chats again, and measuring a judge on a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from core.agents import Services
from core.judge.measure import LabelledChat, Measurement, measure
from core.records.errors import Invalid
from core.records.journal import NoJournal
from core.records.models import HOW_TO_CONNECT, ModelNames, ModelRole
from core.records.run import ModelChoice, Result, Run, RunOptions
from core.records.saved import SavedTest
from core.runs.rejudge import RejudgePlan, plays_the_same
from core.store import agents, results, runs, tests
from core.workspace import jobs, model_service, models
from core.workspace.access import Actor, needs


@dataclass(frozen=True)
class Rejudging:
    """What judging a run again would do."""

    tests: list[SavedTest]
    """At the revisions to judge by."""
    calls: int
    edited: int
    """Tests edited since, whose new checks apply."""
    replaced: int
    """Tests whose customer or situation has changed. Their saved chats fit only the checks of the time."""


@needs("viewer")
def known_judges(actor: Actor) -> list[str]:
    """Today's judge, then the other models in use or on offer. Empty when no model is connected."""
    connection = models.connection(actor.workspace)
    names = (connection.model_for("judge"), *map(connection.model_for, get_args(ModelRole)))
    return list(dict.fromkeys(filter(None, (*names, *model_service.offered_models(actor)))))


def can_be_judged_again(run: Run) -> bool:
    return run.job == "chats" and run.status in ("finished", "cancelled") and bool(run.tally.total)


@needs("viewer")
def rejudging(actor: Actor, run: Run) -> Rejudging:
    played = _main_results(actor, run.id)
    current = {saved.id: saved for saved in tests.current(actor.db, run.subject_id)}
    then = tests.at(actor.db, {result.test_id: result.revision for result in played})
    changed = [(old, new) for old in then if (new := current.get(old.id, old)).revision != old.revision]
    edited = {new.id: new for old, new in changed if plays_the_same(old.test, new.test)}
    chosen = {saved.id: saved for saved in then} | edited
    calls = sum(chosen[result.test_id].test.needs_judge for result in played)
    return Rejudging(list(chosen.values()), calls, len(edited), len(changed) - len(edited))


@needs("editor")
def judge_again(actor: Actor, run_id: str, model: str = "") -> Run:
    """A run of its own, which leaves the first as it is and stays off the trend line."""
    run = runs.get(actor.db, run_id)
    if not can_be_judged_again(run):
        raise Invalid("Only a run that played chats, and has ended, can be judged again.")
    todo = rejudging(actor, run)
    judge = judge_named(actor, model) if todo.calls else ""
    details = {
        "job": "rejudge",
        "subject_id": run.subject_id,
        "subject_name": agents.get(actor.db, run.subject_id).name,
        "title": f"Judge again with {judge}" if judge else "Judge again",
        "version": run.version,
        "whole": False,
        "planned": run.tally.total,
    }
    plan = RejudgePlan(source=run.id, revisions={saved.id: saved.revision for saved in todo.tests})
    options = RunOptions(repeat=run.repeats, models=ModelChoice(names=ModelNames(judge=judge)))
    return jobs.launch(actor, details, plan, options)


@needs("viewer")
def beside_first_verdicts(actor: Actor, run: Run) -> list[tuple[Result, Result]]:
    """For a run that judged again: each first result with its second, where both have a verdict."""
    source = RejudgePlan.model_validate(runs.plan(actor.db, run.id)).source
    first = {(result.test_id, result.repeat): result for result in _main_results(actor, source)}
    pairs = ((first.get((second.test_id, second.repeat)), second) for second in _main_results(actor, run.id))
    return [(old, new) for old, new in pairs if old and "error" not in (old.verdict, new.verdict)]


@needs("editor")
def measure_chats(actor: Actor, chats: Sequence[LabelledChat], choice: ModelChoice) -> Measurement:
    async def measure_them(services: Services) -> Measurement:
        return await measure(services.models(NoJournal()).playing("judge"), chats)

    return jobs.with_services(actor.workspace, measure_them, choice)


def _main_results(actor: Actor, run_id: str) -> list[Result]:
    return [result for result in results.of_run(actor.db, run_id) if result.purpose == "main"]


@needs("editor")
def judge_named(actor: Actor, model: str) -> str:
    """The model that would really judge: the built-in one plays every role, whatever is named."""
    connection = models.connection(actor.workspace)
    if connection.endpoint and connection.endpoint.judge_refusal:
        raise Invalid(connection.endpoint.judge_refusal)
    if judge := connection.model_for("judge", model.strip()):
        return judge
    raise Invalid(f"This needs a model for the judge. {HOW_TO_CONNECT}")
