"""Reading an agent's history."""

from dataclasses import dataclass, replace
from datetime import UTC, tzinfo
from functools import lru_cache

from core.records.errors import Invalid
from core.records.run import Run
from core.records.text import fold
from core.records.trend import Cell, ReplyTime, Scope, Trouble
from core.reports.trends import trend_page
from core.runs.estimate import price
from core.runs.pairs import Pairing, pair_up
from core.runs.trends import Trend, on_the_trend, trend_of
from core.store import runs, trends
from core.store.trends import Slice
from core.workspace import agents, tests
from core.workspace.access import Actor, needs
from core.workspace.opened import Workspace


@dataclass(frozen=True)
class Troubles:
    flakiest: list[Trouble]
    longest_failing: list[Trouble]


@needs("viewer")
def chat_runs(actor: Actor, agent_id: str) -> list[Run]:
    """Newest first."""
    return [run for run in runs.recent(actor.db, agent_id) if run.job == "chats"]


@needs("viewer")
def tags(actor: Actor, agent_id: str) -> list[str]:
    return sorted({tag for saved in tests.every(actor, agent_id) for tag in saved.test.tags}, key=fold)


@needs("viewer")
def trend(actor: Actor, agent_id: str, scope: Scope, zone: tzinfo = UTC) -> Trend:
    """`zone` is the reader's, and decides where one day ends."""
    return _trend(actor.workspace, agent_id, trends.stamp(actor.db, agent_id), scope, zone)


@lru_cache(maxsize=32)
def _trend(workspace: Workspace, agent_id: str, _stamp: trends.Stamp, scope: Scope, zone: tzinfo) -> Trend:
    """Kept, because each click on the History screen asks for it again."""
    actor = Actor.local(workspace)
    return trend_of(actor.db, chat_runs(actor, agent_id), scope, _tagged(actor, agent_id, scope), zone)


@needs("viewer")
def grid_rows(actor: Actor, shown: Trend, run_ids: list[str]) -> dict[str, str]:
    """The names of the tests in these runs by id, those that do worst first."""
    return trends.tests_worst_first(actor.db, replace(shown.results, run_ids=run_ids))


@needs("viewer")
def grid_cells(actor: Actor, run_ids: list[str], test_ids: list[str]) -> list[Cell]:
    return trends.cells(actor.db, Slice(run_ids, test_ids))


@needs("viewer")
def troubles(actor: Actor, agent_id: str, scope: Scope) -> Troubles:
    """Of today's tests. Every chat is evidence here, from runs of single tests too."""
    every, test_ids = chat_runs(actor, agent_id), _test_ids(actor, agent_id, scope)
    within = [run.id for run in every if scope.covers(run.started_at)]
    # A failure is as old as it is, even if it began before the period.
    up_to_the_end = [run.id for run in every if scope.but(since=None).covers(run.started_at)]
    may_drift = agents.get(actor, agent_id).settings.runs_elsewhere
    return Troubles(
        trends.flakiest(actor.db, Slice(within, test_ids), may_drift=may_drift),
        trends.longest_failing(actor.db, Slice(up_to_the_end, test_ids)),
    )


@needs("viewer")
def reply_times(actor: Actor, shown: Trend) -> dict[str, ReplyTime]:
    """By run id."""
    return trends.reply_times(actor.db, shown.results)


@needs("viewer")
def costs(actor: Actor, shown: Trend) -> dict[str, float | None]:
    """Of each whole run that paid for a model, by run id. None where a model's price is unknown."""
    return {id: price(spent) for id, spent in trends.spending(actor.db, shown.results.run_ids).items()}


@needs("viewer")
def compare(actor: Actor, run_id: str, other_id: str, scope: Scope) -> Pairing:
    one, other = runs.get(actor.db, run_id), runs.get(actor.db, other_id)
    if one.id == other.id or one.subject_id != other.subject_id:
        raise Invalid("Choose two different runs of the same agent.")
    return pair_up(actor.db, one, other, _tagged(actor, one.subject_id, scope))


@needs("viewer")
def as_page(actor: Actor, agent_id: str, scope: Scope, zone: tzinfo = UTC) -> str:
    shown, found = trend(actor, agent_id, scope, zone), troubles(actor, agent_id, scope)
    return trend_page(
        agents.get(actor, agent_id).name,
        scope,
        shown,
        flakiest=found.flakiest,
        longest_failing=found.longest_failing,
        reply_times=reply_times(actor, shown),
        costs=costs(actor, shown),
    )


def _tagged(actor: Actor, agent_id: str, scope: Scope) -> list[str] | None:
    """None stands for every test, deleted ones too."""
    return _test_ids(actor, agent_id, scope) if scope.tags else None


def _test_ids(actor: Actor, agent_id: str, scope: Scope) -> list[str]:
    return [saved.id for saved in tests.search(actor, agent_id, tags=scope.tags)]


@needs("viewer")
def by_version(actor: Actor, agent_id: str) -> dict[int, Run]:
    """The latest run of all tests on each version that has had one."""
    return {run.version: run for run in on_the_trend(runs.recent(actor.db, agent_id))}
