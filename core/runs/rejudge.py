"""The job that judges a run's saved chats again. No chat is played, so no message is used."""

import asyncio

from core.agents import cast_for
from core.agents.second_opinion import SecondOpinion
from core.records.base import Record, new_id, now
from core.records.errors import RunStopped, Undecided
from core.records.outcome import Outcome
from core.records.run import Result
from core.records.saved import SavedTest
from core.records.test import Situation, Test
from core.runs.session import Session, open_services, together
from core.store import agents, results, runs, tests

_WHAT_IS_PLAYED = {"customer", "goal", "first_message", "script", "max_turns", *Situation.model_fields}


class RejudgePlan(Record):
    source: str
    """The run whose chats are judged."""
    revisions: dict[str, int]
    """By test id."""


def plays_the_same(old: Test, new: Test) -> bool:
    """Whether a chat played for the old test can stand for the new one."""
    return all(getattr(old, field) == getattr(new, field) for field in _WHAT_IS_PLAYED)


async def run_rejudge(session: Session) -> None:
    run, db = session.run, session.db
    plan = RejudgePlan.model_validate(runs.plan(db, run.id))
    suite = {saved.id: saved for saved in await asyncio.to_thread(tests.at, db, plan.revisions)}
    left = await asyncio.to_thread(_left_to_judge, session, plan)
    spec = await asyncio.to_thread(agents.spec, db, run.subject_id, run.version)
    async with open_services(db, session.around, run.concurrency) as services:
        second_opinion = SecondOpinion(spec, services.embedders)

        def give_up(result: Result, cause: str) -> None:
            saved, first = suite[result.test_id], left.pop(result)
            judge = cast_for(spec.settings, saved.test, services.connection)
            cast = first.cast.but(judge=judge.judge, judge_prompt=judge.judge_prompt)
            unjudged = first.but(verdict="error", reason=cause, checks=(), customer_fault="", cast=cast)
            _store(session, result, saved, unjudged, "")

        async def judge(result: Result) -> None:
            saved, journal = suite[result.test_id], session.journal(f"{result.test_id}/{result.repeat}")
            try:
                async with services.throttle.tests:
                    second = await second_opinion.on(left[result], saved.test, services.models(journal))
            except Undecided as error:
                give_up(result, str(error))
            else:
                del left[result]
                _store(session, result, saved, second, journal.attempt)

        try:
            await together(map(judge, list(left)))
        except RunStopped as stop:
            for result in list(left):
                give_up(result, str(stop))
            raise


def _left_to_judge(session: Session, plan: RejudgePlan) -> dict[Result, Outcome]:
    db = session.db
    done = {(result.test_id, result.repeat) for result in results.of_run(db, session.run.id)}
    played = results.of_run(db, runs.get(db, plan.source).id)
    left = [r for r in played if r.purpose == "main" and (r.test_id, r.repeat) not in done]
    outcomes = results.outcomes(db, [result.id for result in left])
    return {result: outcomes[result.id] for result in left}


def _store(session: Session, first: Result, saved: SavedTest, outcome: Outcome, attempt: str) -> None:
    result = first.but(
        id=new_id(),
        run_id=session.run.id,
        revision=saved.revision,
        test_name=saved.test.name,
        tags=saved.test.tags,
        verdict=outcome.verdict,
        overridden=False,
        reason=outcome.reason,
        # With no basis it is compared with nothing, so it is never a baseline nor a sign of flakiness.
        basis="",
        attempt=attempt,
        carried_from=first.carried_from or first.run_id,
        reused_answers=0,
        used_a_model=first.used_a_model or bool(outcome.cast.judge),
        reply_seconds=None,
        customer_at_fault=bool(outcome.customer_fault),
        finished_at=now(),
    )
    session.writer.add("results", {**dict(result), "outcome": outcome})
