"""The job that runs an agent's tests."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass

from core.agents import cast_for
from core.llm.throttle import USUAL_START
from core.records.change import Comparison
from core.records.errors import RunStopped
from core.records.outside import STARTING_CONCURRENCY
from core.records.run import Result
from core.records.saved import SavedTest
from core.runs.allowance import Caps
from core.runs.compare import Comparer
from core.runs.findings import record_findings
from core.runs.plan import ChatPlan, basis
from core.runs.player import Played, Player
from core.runs.session import Session, open_services, together
from core.store import agents, journal, results, runs, tests


@dataclass
class _Progress:
    """Where one test stands in this run."""

    saved: SavedTest
    baseline: list[Played]
    baseline_comparison: Comparison | None
    played: dict[int, Played]
    """By repeat."""
    confirmations: list[Result]
    comparison: Comparison | None


async def run_chats(session: Session) -> None:
    run, db = session.run, session.db
    plan = ChatPlan.model_validate(runs.plan(db, run.id))
    spec = await asyncio.to_thread(agents.spec, db, run.subject_id, run.version)
    caps = Caps(
        run.subject_id, agents.get(db, run.subject_id).settings.monthly_message_cap, session.around.monthly_messages
    )
    start = STARTING_CONCURRENCY if spec.settings.runs_elsewhere else USUAL_START
    async with open_services(db, session.around, run.concurrency, start) as services:
        player = Player(session, services, caps, run.version, spec)
        comparer = Comparer(player, run.but(id=plan.stands_in_for or run.id))
        suite = await asyncio.to_thread(_progress_so_far, comparer, plan)
        try:
            await together(_run_test(comparer, test, plan) for test in suite)
        except RunStopped as stop:
            only_confirming = not any(_repeats_left(test, session) for test in suite)
            for test in suite:
                for repeat in _repeats_left(test, session):
                    test.played[repeat] = player.give_up(test.saved, "main", repeat, str(stop))
                await _compare(comparer, test)
            if only_confirming:
                await _conclude(session, plan)
            raise
    await _conclude(session, plan)


async def _conclude(session: Session, plan: ChatPlan) -> None:
    await session.writer.stored()
    await asyncio.to_thread(record_findings, session.db, session.run, plan, session.around.connection)


async def _run_test(comparer: Comparer, test: _Progress, plan: ChatPlan) -> None:
    session = comparer.current.session

    async def play(repeat: int) -> None:
        # Each repeat replays a chat of its own, or the repeats would be copies of one another.
        replaying = test.baseline[repeat - 1] if plan.replay and repeat <= len(test.baseline) else None
        test.played[repeat] = await comparer.current.play(test.saved, "main", repeat, replaying)

    await together(map(play, _repeats_left(test, session)))
    comparison = await _compare(comparer, test)
    if plan.confirm and comparison.change == "unconfirmed" and not comparison.replayed:
        now = list(test.played.values())
        # Its baseline may have been cleared since, which leaves nothing to confirm against.
        confirmed = comparison.but(replayed=True)
        if test.baseline:
            confirmed = await comparer.confirm(test.saved, test.baseline, now, comparison, test.confirmations)
        await session.writer.stored()
        await asyncio.to_thread(results.replace_comparison, session.db, confirmed)


async def _compare(comparer: Comparer, test: _Progress) -> Comparison:
    if test.comparison is None:
        now = list(test.played.values())
        test.comparison = await comparer.compare(test.saved, test.baseline, now, test.baseline_comparison)
        comparer.current.session.writer.add("comparisons", test.comparison)
    return test.comparison


def _repeats_left(test: _Progress, session: Session) -> list[int]:
    return [repeat for repeat in range(1, session.run.repeats + 1) if repeat not in test.played]


def _progress_so_far(comparer: Comparer, plan: ChatPlan) -> list[_Progress]:
    player = comparer.current
    run, db = player.session.run, player.session.db
    suite = tests.at(db, plan.revisions)
    bases = [basis(saved, cast_for(player.spec.settings, saved.test, player.services.connection)) for saved in suite]
    baselines = results.baselines(db, comparer.as_of, bases)
    earlier = [result for group in baselines.values() for result in group]
    stored = defaultdict(list)
    for result in (own := results.of_run(db, run.id)):
        stored[result.test_id].append(result)
    outcomes = results.outcomes(db, [result.id for result in (*earlier, *own)])
    lines = journal.of_attempts(db, [result.attempt for result in earlier]) if plan.replay else {}
    comparisons = {run_id: results.comparisons(db, run_id) for run_id in {run.id, *(r.run_id for r in earlier)}}

    def progress(saved: SavedTest) -> _Progress:
        baseline, own = baselines.get(saved.id, []), stored[saved.id]
        return _Progress(
            saved,
            [Played(result, outcomes[result.id], lines.get(result.attempt, ())) for result in baseline],
            comparisons[baseline[0].run_id].get(saved.id) if baseline else None,
            {result.repeat: Played(result, outcomes[result.id]) for result in own if result.purpose == "main"},
            [result for result in own if result.purpose != "main"],
            comparisons[run.id].get(saved.id),
        )

    return list(map(progress, suite))
