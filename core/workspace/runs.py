"""Running an agent's tests, and reading what came of it."""

from contextlib import suppress
from functools import lru_cache

from core.agents import can_play, refusal_to_run
from core.records.base import Json
from core.records.change import Comparison
from core.records.errors import Invalid, NotFound
from core.records.models import HOW_TO_CONNECT, Connection
from core.records.outcome import Outcome
from core.records.run import Result, Run, RunRequest, Spending
from core.records.saved import SavedAgent, SavedTest
from core.records.text import counted, fold
from core.runs.checks import unchecked_since
from core.runs.estimate import Estimate, dollars, estimate, price
from core.runs.plan import ChatPlan
from core.runs.report import Report, TestReport, report_of
from core.store import Database, agents, journal, results, runs, tests, trends
from core.workspace import jobs, local_model, models
from core.workspace.access import Actor, needs
from core.workspace.agents import note_change


@needs("editor")
def start(actor: Actor, agent_id: str, request: RunRequest) -> Run:
    agent, everything = agents.get(actor.db, agent_id), tests.current(actor.db, agent_id)
    chosen = _chosen(everything, request)
    refuse_if_unplayable(agent, chosen, models.connection_for(actor.workspace, request.models))
    if request.note and not actor.workspace.runner.active_run(agent_id):
        note_change(actor, agent_id, request.note)
        agent = agents.get(actor.db, agent_id)
    whole = len(chosen) == len(everything)
    plan = ChatPlan(
        revisions={saved.id: saved.revision for saved in chosen},
        since_version=unchecked_since(actor.db, agent),
        replay=request.changed and not agent.settings.runs_elsewhere,
        confirm=request.changed or request.confirm,
    )
    some = "Run one" if len(chosen) == 1 else "Run some"
    title = "Check changes" if request.changed else "Run all" if whole else some
    details = run_details(agent, title, agent.version, whole, len(chosen) * request.repeat)
    return jobs.launch(actor, details, plan, request)


@needs("viewer")
def estimate_for(actor: Actor, agent_id: str, request: RunRequest) -> Estimate:
    spec = agents.spec(actor.db, agent_id, agents.get(actor.db, agent_id).version)
    chosen = [saved.test for saved in _chosen(tests.current(actor.db, agent_id), request)]
    return estimate(spec, chosen, request.repeat, models.connection_for(actor.workspace, request.models))


@needs("viewer")
def estimate_sentence(actor: Actor, estimate: Estimate, *, confirms: bool) -> str:
    said = [f"A run uses at most {counted(estimate.messages, 'message')}."]
    if estimate.spending:
        said.append(f"Estimated cost: {dollars(price(estimate.spending))}.")
    if confirms and estimate.messages_to_confirm:
        said.append(
            "A result that changes is played again to confirm it. Even if every one changed, "
            f"that would use at most {estimate.messages_to_confirm:,} more messages."
        )
    if estimate.lacking_a_model:
        said.append(f"{counted(estimate.lacking_a_model, 'test')} cannot be finished without a model.")
    return " ".join([*said, local_model.expected_time(actor, estimate)]).strip()


@needs("viewer")
def latest_whole(actor: Actor, agent_id: str) -> Run | None:
    """The agent's current state."""
    return runs.latest_whole(actor.db, agent_id)


@needs("viewer")
def report(actor: Actor, run_id: str) -> Report:
    if (run := jobs.get(actor, run_id)).job == "prompts":
        raise NotFound("This is a run of a prompt suite. Its results are on the Prompts screen.")
    return report_of(actor.db, run)


@needs("viewer")
def result(actor: Actor, result_id: str) -> tuple[Result, Outcome]:
    found = results.get(actor.db, result_id)
    return found, results.outcomes(actor.db, [result_id])[result_id]


@needs("viewer")
def before(actor: Actor, test: TestReport, now: Result) -> tuple[Result, Outcome] | None:
    """The earlier result to show beside this one: none if their verdicts agree, or if it has been cleared."""
    if test.comparison.flipped:
        with suppress(NotFound):
            earlier, outcome = result(actor, test.comparison.baseline_id)
            if earlier.verdict != now.verdict:
                return earlier, outcome
    return None


@needs("viewer")
def first_failures(actor: Actor, run: Run, still_failing: list[TestReport]) -> list[Comparison]:
    """Where each of these tests went from passing to failing, if it ever passed. The latest come first."""
    bases = tuple(test.telling.basis for test in still_failing)
    return list(results.first_failures(actor.db, run.id, bases)) if bases else []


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
    # The stamp stands still while a run's results come in.
    running = actor.workspace.runner.active_run(agent_id)
    stamp = trends.stamp(actor.db, agent_id).runs, runs.get(actor.db, running).tally.total if running else 0
    reached = _reached(actor.db, agent_id, stamp, tuple(names))
    return {article: [names[test_id] for test_id in test_ids] for article, test_ids in reached.items()}


@lru_cache(maxsize=32)
def _reached(db: Database, agent_id: str, _stamp: tuple[str, int], test_ids: tuple[str, ...]) -> dict[str, list[str]]:
    return results.coverage(db, agent_id, test_ids)


def run_details(agent: SavedAgent, title: str, version: int, whole: bool, planned: int) -> Json:
    subject = {"job": "chats", "subject_id": agent.id, "subject_name": agent.name}
    return {**subject, "title": title, "version": version, "whole": whole, "planned": planned}


def _chosen(everything: list[SavedTest], request: RunRequest) -> list[SavedTest]:
    if request.tests is None:
        return everything
    by_name = {fold(saved.test.name): saved for saved in everything}
    if unknown := [name for name in request.tests if fold(name) not in by_name]:
        raise NotFound(f'This agent has no test called "{unknown[0]}".')
    return [by_name[name] for name in dict.fromkeys(map(fold, request.tests))]


def refuse_if_unplayable(agent: SavedAgent, chosen: list[SavedTest], connection: Connection) -> None:
    if not chosen:
        raise Invalid("There are no tests to run. Add one first.")
    if refusal := refusal_to_run(agent.settings):
        raise Invalid(refusal)
    if not any(can_play(agent.settings, saved.test, connection) for saved in chosen):
        raise Invalid(f"Nothing can be played: each of these tests needs a model. {HOW_TO_CONNECT}")
