"""Where each agent stands."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache

from core.records.change import Edit
from core.records.models import Connection
from core.records.run import Run, RunRequest
from core.records.saved import SavedAgent
from core.records.schedule import Scheduled
from core.runs.checks import last_check, unchecked_since
from core.runs.estimate import Estimate
from core.runs.pairs import Pairing, pair_up
from core.runs.report import Tone
from core.runs.trends import on_the_trend
from core.store import runs as stored_runs
from core.store import trends
from core.store.trends import Stamp
from core.workspace import agents, models, runs, schedules, tests
from core.workspace.access import Actor, needs
from core.workspace.opened import Workspace

RUNS_SHOWN = 20


@dataclass(frozen=True)
class LastRun:
    """What the latest run of all tests said, and what the last check tested."""

    run: Run
    tone: Tone
    headline: str
    movement: str
    """Against the run before; empty if there is none."""
    revisions_tested: Mapping[str, int]
    """By test id."""
    model_tested: str


@dataclass(frozen=True)
class Standing:
    agent: SavedAgent
    test_count: int
    last: LastRun | None
    tests_changed: int
    """Added, edited or deleted since the last check."""
    model_now: str
    recent: list[Run]
    """Runs of all tests, oldest first."""
    running: Run | None
    cut_short: Run | None
    """The newest run of all tests, if it was cancelled or interrupted."""
    unchecked: list[Edit]
    notes: list[str]
    """What people said has changed inside an outside bot since the last check, newest first."""
    estimate: Estimate
    scheduled: Scheduled | None
    check: Run | None
    """The latest run that counted as a check."""

    @property
    def has_changes(self) -> bool:
        """Whether the latest run may no longer hold."""
        return bool(self.last and (self.unchecked or self.notes or self.model_changed or self.tests_changed))

    @property
    def model_changed(self) -> bool:
        tested = self.last.model_tested if self.last else ""
        return bool(tested and self.model_now) and tested != self.model_now


@needs("viewer")
def stamps(actor: Actor) -> Mapping[str, Stamp]:
    """By agent id, oldest agent first. While an agent's stamp stays the same, so does its standing."""
    return trends.stamps(actor.db)


@needs("viewer")
def has_model(actor: Actor) -> bool:
    return models.connection(actor.workspace).endpoint is not None


@needs("viewer")
def standings(actor: Actor, stamps: Mapping[str, Stamp]) -> Iterator[Standing]:
    """For the agents in `stamps`, one at a time, so that a screen can show each as it comes."""
    connection = models.connection(actor.workspace)
    return (_standing(actor.workspace, agent_id, stamp, connection) for agent_id, stamp in stamps.items())


@needs("viewer")
def standing(actor: Actor, agent_id: str) -> Standing:
    return next(standings(actor, {agent_id: trends.stamp(actor.db, agent_id)}))


def read_ahead(workspace: Workspace) -> None:
    """In the background, so that the first person to open the overview after a start does not wait."""
    reader, connection = ThreadPoolExecutor(1, "overview"), models.connection(workspace)
    workspace.closing.callback(reader.shutdown, cancel_futures=True)
    for agent_id, stamp in trends.stamps(workspace.db).items():
        reader.submit(_standing, workspace, agent_id, stamp, connection)


@lru_cache(maxsize=256)
def _standing(workspace: Workspace, agent_id: str, stamp: Stamp, connection: Connection) -> Standing:
    """Kept, because it reads a whole run, and everybody opens the overview."""
    actor = Actor.local(workspace)
    agent, every = agents.get(actor, agent_id), stored_runs.recent(actor.db, agent_id)
    revisions = {saved.id: saved.revision for saved in tests.every(actor, agent_id)}
    whole, check = on_the_trend(every), last_check(actor.db, every)
    newest = next((run for run in every if run.whole), None)
    last = _last_run(workspace, stamp.runs, tuple(whole[-2:]), check or whole[0]) if whole else None
    differing = revisions.items() ^ last.revisions_tested.items() if last else set()
    return Standing(
        agent=agent,
        test_count=len(revisions),
        last=last,
        tests_changed=len({test_id for test_id, _ in differing}),
        model_now=connection.model_for("agent", agent.settings.model) if agent.settings.kind == "llm" else "",
        recent=whole[-RUNS_SHOWN:],
        running=next((run for run in every if run.status == "running"), None),
        cut_short=newest if newest and newest.status in ("cancelled", "interrupted") else None,
        unchecked=agents.unchecked_edits(actor, agent),
        notes=_notes(actor, agent),
        estimate=runs.estimate_for(actor, agent_id, RunRequest()),
        check=check,
        scheduled=schedules.get(actor, agent_id),
    )


@lru_cache(maxsize=256)
def _last_run(workspace: Workspace, _runs_stamp: str, last_two: tuple[Run, ...], since: Run) -> LastRun:
    """Kept apart, so that an edit to the agent does not have its runs read again."""
    actor = Actor.local(workspace)
    report = runs.report(actor, last_two[-1].id)
    played = [test.repeats[0] for test in runs.report(actor, since.id).tests]
    return LastRun(
        run=report.run,
        tone=report.tone,
        headline=report.headline,
        movement=_movement(pair_up(actor.db, last_two[0], last_two[1])) if len(last_two) > 1 else "",
        revisions_tested={result.test_id: result.revision for result in played},
        model_tested=max((result.agent_model for result in played), default=""),
    )


def _movement(pairing: Pairing) -> str:
    if not (failures := pairing.other_failures):
        return pairing.movement
    return f"{failures}; of the rest, {pairing.movement}" if pairing.alike else failures


def _notes(actor: Actor, agent: SavedAgent) -> list[str]:
    if not (agent.settings.runs_elsewhere and (since := unchecked_since(actor.db, agent))):
        return []
    return [v.note for v in agents.versions(actor, agent.id) if v.note and v.number > since]
