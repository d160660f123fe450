"""Running an agent's tests, and reading what came of it."""

from collections import Counter

from core.agents import can_play, refusal_to_run
from core.records.base import Json, new_id
from core.records.errors import Conflict, Invalid, NotFound
from core.records.models import HOW_TO_CONNECT
from core.records.outcome import Outcome
from core.records.run import ModelChoice, Result, Run, RunOptions, RunRequest, Spending
from core.records.saved import SavedAgent, SavedTest
from core.records.text import fold
from core.runs.estimate import Estimate, estimate
from core.runs.plan import ChatPlan
from core.runs.report import Report, report_of
from core.store import agents, journal, results, runs, tests
from core.workspace import jobs, models
from core.workspace.access import Actor, needs
from core.workspace.agents import note_change


@needs("editor")
def start(actor: Actor, agent_id: str, request: RunRequest) -> Run:
    agent, everything = agents.get(actor.db, agent_id), tests.current(actor.db, agent_id)
    chosen = _chosen(everything, request)
    _refuse_if_unplayable(actor, agent, chosen, request.models)
    if request.note and not actor.workspace.runner.active_run(agent_id):
        note_change(actor, agent_id, request.note)
        agent = agents.get(actor.db, agent_id)
    whole = len(chosen) == len(everything)
    plan = ChatPlan(
        revisions={saved.id: saved.revision for saved in chosen},
        since_version=agent.checked_version,
        replay=request.changed and not agent.settings.runs_elsewhere,
        confirm=request.changed or request.confirm,
    )
    title = (
        "Check changes" if request.changed else "Run all" if whole else "Run one" if len(chosen) == 1 else "Run some"
    )
    details = _details(agent, title, agent.version, whole, len(chosen) * request.repeat)
    return jobs.launch(actor, details, plan, request)


@needs("editor")
def rerun_errors(actor: Actor, run_id: str) -> Run:
    """A new, whole run of the same version, in which the results that were judged are carried over."""
    run = runs.get(actor.db, run_id)
    agent, plan = agents.get(actor.db, run.subject_id), _plan(actor, run)
    judged = [r for r in results.of_run(actor.db, run_id) if r.purpose == "main" and r.verdict != "error"]
    if len(judged) == run.planned:
        raise Invalid("This run has no errors to run again.")
    _refuse_if_outdated(actor, agent, run, plan)
    outcomes = results.outcomes(actor.db, [result.id for result in judged])
    unfinished = plan.revisions.keys() - _finished_tests(judged, run.repeats)
    _refuse_if_unplayable(
        actor, agent, tests.at(actor.db, {id: plan.revisions[id] for id in unfinished}), ModelChoice()
    )

    def carry_over(new: Run) -> None:
        moved = {"run_id": new.id, "reply_seconds": None}
        rows = [
            {**dict(r), **moved, "id": new_id(), "carried_from": r.carried_from or run_id, "outcome": outcomes[r.id]}
            for r in judged
        ]
        actor.db.insert("results", rows)
        settled = [c for c in results.comparisons(actor.db, run_id).values() if c.test_id not in unfinished]
        actor.db.insert("comparisons", [comparison.but(run_id=new.id) for comparison in settled])

    details = _details(agent, "Re-run errors", run.version, run.whole, run.planned)
    return jobs.launch(actor, details, plan, RunOptions(repeat=run.repeats, concurrency=run.concurrency), carry_over)


@needs("editor")
def confirm_flips(actor: Actor, run_id: str) -> Run:
    """Adds confirmation chats to a finished run."""
    run = runs.get(actor.db, run_id)
    if run.status != "finished" or not report_of(actor.db, run).confirmable:
        raise Invalid("This run has no flips left to confirm.")
    agent, plan = agents.get(actor.db, run.subject_id), _plan(actor, run)
    _refuse_if_outdated(actor, agent, run, plan)
    actor.log(f'confirmed the flips of a run of "{run.subject_name}"')
    return jobs.continue_run(actor, run, plan.but(confirm=True))


@needs("viewer")
def estimate_for(actor: Actor, agent_id: str, request: RunRequest) -> Estimate:
    spec = agents.spec(actor.db, agent_id, agents.get(actor.db, agent_id).version)
    chosen = [saved.test for saved in _chosen(tests.current(actor.db, agent_id), request)]
    return estimate(spec, chosen, request.repeat, models.connection_for(actor.workspace, request.models))


@needs("viewer")
def latest_whole(actor: Actor, agent_id: str) -> Run | None:
    """The agent's current state."""
    return runs.latest_whole(actor.db, agent_id)


@needs("viewer")
def report(actor: Actor, run_id: str, only_test: str | None = None) -> Report:
    if (run := jobs.get(actor, run_id)).job == "prompts":
        raise NotFound("This is a run of a prompt suite. Its results are on the Prompts screen.")
    return report_of(actor.db, run, only_test)


@needs("viewer")
def result(actor: Actor, result_id: str) -> tuple[Result, Outcome]:
    found = results.get(actor.db, result_id)
    return found, results.outcomes(actor.db, [result_id])[result_id]


@needs("viewer")
def outcomes(actor: Actor, result_ids: list[str]) -> dict[str, Outcome]:
    """By result id."""
    return results.outcomes(actor.db, result_ids)


@needs("viewer")
def spending(actor: Actor, run_id: str) -> list[Spending]:
    return journal.spending(actor.db, run_id)


@needs("viewer")
def coverage(actor: Actor, agent_id: str) -> dict[str, list[str]]:
    """For each article key, the names of the tests whose latest judged chat was given it."""
    names = {saved.id: saved.test.name for saved in tests.current(actor.db, agent_id)}
    reached = results.coverage(actor.db, agent_id, list(names))
    return {article: [names[test_id] for test_id in test_ids] for article, test_ids in reached.items()}


def _details(agent: SavedAgent, title: str, version: int, whole: bool, planned: int) -> Json:
    subject = {"job": "chats", "subject_id": agent.id, "subject_name": agent.name}
    return {**subject, "title": title, "version": version, "whole": whole, "planned": planned}


def _plan(actor: Actor, run: Run) -> ChatPlan:
    if run.job != "chats":
        raise Invalid("This run played no chats. Start a new one instead.")
    return ChatPlan.model_validate(runs.plan(actor.db, run.id))


def _finished_tests(judged: list[Result], repeats: int) -> set[str]:
    return {test_id for test_id, count in Counter(r.test_id for r in judged).items() if count == repeats}


def _chosen(everything: list[SavedTest], request: RunRequest) -> list[SavedTest]:
    if request.tests is None:
        return everything
    by_name = {fold(saved.test.name): saved for saved in everything}
    if unknown := [name for name in request.tests if fold(name) not in by_name]:
        raise NotFound(f'This agent has no test called "{unknown[0]}".')
    return [by_name[name] for name in dict.fromkeys(map(fold, request.tests))]


def _refuse_if_unplayable(actor: Actor, agent: SavedAgent, chosen: list[SavedTest], choice: ModelChoice) -> None:
    if not chosen:
        raise Invalid("There are no tests to run. Add one first.")
    if refusal := refusal_to_run(agent.settings):
        raise Invalid(refusal)
    connection = models.connection_for(actor.workspace, choice)
    if not any(can_play(agent.settings, saved.test, connection) for saved in chosen):
        raise Invalid(f"Nothing can be played: each of these tests needs a model. {HOW_TO_CONNECT}")


def _refuse_if_outdated(actor: Actor, agent: SavedAgent, run: Run, plan: ChatPlan) -> None:
    """Otherwise an old version's results would stand as the agent's latest state."""
    current = {saved.id: saved.revision for saved in tests.current(actor.db, agent.id)}
    if agent.version != run.version or not plan.revisions.items() <= current.items():
        raise Conflict("The agent or its tests have changed since this run. Start a new run instead.")
