"""Finishing what a run left open: its errors, and its unconfirmed results."""

from collections import Counter

from core.agents import cast_for
from core.records.base import new_id
from core.records.errors import Conflict, Invalid, RehearsalError
from core.records.run import Run, RunOptions
from core.records.saved import SavedAgent
from core.runs.estimate import most_to_confirm
from core.runs.plan import ChatPlan
from core.runs.report import Report, report_of
from core.store import Database, agents, results, runs, tests
from core.workspace import jobs, models
from core.workspace.access import Actor, needs
from core.workspace.runs import refuse_if_unplayable, run_details


@needs("editor")
def can_rerun_errors(actor: Actor, run: Run) -> bool:
    """Models aside: they can be connected, and the refusal says how."""
    if not run.tally.errors:
        return False
    try:
        _still_newest(actor.db, run.id)
    except RehearsalError:
        return False
    return True


@needs("editor")
def rerun_errors(actor: Actor, run_id: str) -> Run:
    """A new, whole run of the same version, in which the results that were judged are carried over."""
    db, connection = actor.db, models.connection(actor.workspace)
    run, agent, plan = _still_newest(db, run_id)
    judged = [result for result in results.of_run(db, run_id) if result.purpose == "main" and result.verdict != "error"]
    if len(judged) == run.planned:
        raise Invalid("This run has no errors to run again.")
    suite = {saved.id: saved for saved in tests.at(db, plan.revisions)}
    outcomes = results.outcomes(db, [result.id for result in judged])
    for result in judged:
        if not outcomes[result.id].cast.fits(cast_for(agent.settings, suite[result.test_id].test, connection)):
            raise Conflict("Other models are in use than in this run. Start a new run instead.")
    repeats_judged = Counter(result.test_id for result in judged)
    unfinished = {test_id: saved for test_id, saved in suite.items() if repeats_judged[test_id] < run.repeats}
    refuse_if_unplayable(agent, list(unfinished.values()), connection)

    def carry_over(new: Run) -> None:
        moved = [
            (result.but(id=new_id(), run_id=new.id, carried_from=result.carried_from or run_id), outcomes[result.id])
            for result in judged
        ]
        db.insert("results", [{**dict(result), "reply_seconds": None, "outcome": outcome} for result, outcome in moved])
        settled = [each for each in results.comparisons(db, run_id).values() if each.test_id not in unfinished]
        db.insert("comparisons", [comparison.but(run_id=new.id) for comparison in settled])

    details = run_details(agent, "Re-run errors", run.version, run.whole, run.planned)
    options = RunOptions(repeat=run.repeats, concurrency=run.concurrency)
    return jobs.launch(actor, details, plan.but(stands_in_for=plan.stands_in_for or run.id), options, carry_over)


@needs("editor")
def messages_to_confirm(actor: Actor, report: Report) -> int:
    """The most that confirming can use; 0 if there is nothing that can be confirmed."""
    if report.run.status != "finished" or not report.confirmable:
        return 0
    try:
        _, agent, plan = _still_current(actor.db, report.run.id)
    except RehearsalError:
        return 0
    ids = {test.comparison.test_id for test in report.confirmable}
    return most_to_confirm(agent.settings, [each.test for each in tests.at(actor.db, plan.revisions) if each.id in ids])


@needs("editor")
def confirm_flips(actor: Actor, run_id: str) -> Run:
    """Adds confirmation chats to a finished run."""
    run, _, plan = _still_current(actor.db, run_id)
    if run.status != "finished" or not report_of(actor.db, run).confirmable:
        raise Invalid("This run has no changed results left to confirm.")
    actor.log(f'confirmed the changed results of a run of "{run.subject_name}"')
    return jobs.continue_run(actor, run, plan.but(confirm=True))


def _still_newest(db: Database, run_id: str) -> tuple[Run, SavedAgent, ChatPlan]:
    run, agent, plan = _still_current(db, run_id)
    if any(later.id > run.id and later.job == "chats" and later.tally.judged for later in runs.recent(db, agent.id)):
        raise Conflict("There are newer results, which this run's would hide. Start a new run instead.")
    return run, agent, plan


def _still_current(db: Database, run_id: str) -> tuple[Run, SavedAgent, ChatPlan]:
    """Refuses a run of an earlier version or of other tests, whose results would pass for today's."""
    if (run := runs.get(db, run_id)).job != "chats":
        raise Invalid("This run played no chats. Start a new one instead.")
    agent, plan = agents.get(db, run.subject_id), ChatPlan.model_validate(runs.plan(db, run.id))
    current = {saved.id: saved.revision for saved in tests.current(db, agent.id)}
    same_tests = plan.revisions == current if run.whole else plan.revisions.items() <= current.items()
    if agent.version != run.version or not same_tests:
        raise Conflict("The agent or its tests have changed since this run. Start a new run instead.")
    return run, agent, plan
