"""Daily and weekly runs. Only the dashboard starts them."""

import logging
import threading
from datetime import datetime

from core.records.base import now
from core.records.errors import Conflict, RehearsalError
from core.records.run import RunRequest
from core.records.schedule import Schedule, Scheduled
from core.store import Database, settings
from core.workspace import agents, runs
from core.workspace.access import Actor, needs
from core.workspace.opened import Workspace

SECONDS_BETWEEN_LOOKS = 20.0
REQUEST = RunRequest(confirm=True)
"""Every chat is fresh, since reused answers would hide drift, and flips are confirmed to tell it from noise."""

log = logging.getLogger("rehearsal")


@needs("viewer")
def get(actor: Actor, agent_id: str) -> Scheduled | None:
    """A run that did not start is no longer a problem once a later one has taken its place."""
    scheduled = _stored(actor.db, agent_id)
    latest = runs.latest_whole(actor, agent_id) if scheduled and scheduled.problem else None
    if scheduled and latest and latest.started_at > scheduled.followed_until:
        return scheduled.but(problem="")
    return scheduled


@needs("editor")
def switch_on(actor: Actor, agent_id: str, schedule: Schedule) -> Scheduled:
    """The first run is at the next such time."""
    with actor.db.transaction():
        actor.log(f'set "{agents.get(actor, agent_id).name}" to run {schedule.words}')
        scheduled = Scheduled(schedule=schedule, set_by=actor.person.name, followed_until=now())
        _store(actor.db, agent_id, scheduled)
    return scheduled


@needs("editor")
def switch_off(actor: Actor, agent_id: str) -> None:
    with actor.db.transaction():
        actor.log(f'switched off the scheduled run of "{agents.get(actor, agent_id).name}"')
        _store(actor.db, agent_id, None)


def follow(workspace: Workspace) -> None:
    """Starts runs as they fall due, until the workspace closes."""
    closing = threading.Event()

    def keep_looking() -> None:
        while not closing.is_set():
            try:
                start_due(workspace, now())
            except Exception:
                log.exception("Scheduled runs could not be started")
            closing.wait(SECONDS_BETWEEN_LOOKS)

    thread = threading.Thread(target=keep_looking, name="schedules", daemon=True)
    thread.start()
    workspace.closing.callback(thread.join)
    workspace.closing.callback(closing.set)


def start_due(workspace: Workspace, moment: datetime) -> None:
    """However many times an agent has missed, it runs once."""
    actor = Actor.local(workspace, "Schedule")
    for agent in agents.every(actor):
        if claimed := _claim(workspace.db, agent.id, moment):
            problem = _start(actor, agent.id)
            with workspace.db.transaction():
                if _stored(workspace.db, agent.id) == claimed:
                    _store(workspace.db, agent.id, claimed.but(problem=problem))


def _claim(db: Database, agent_id: str, moment: datetime) -> Scheduled | None:
    """Noted before the run starts, so that not even a crash can start it twice."""
    with db.transaction():
        scheduled = _stored(db, agent_id)
        if not scheduled or scheduled.next_run > moment:
            return None
        claimed = scheduled.but(followed_until=moment, problem="Rehearsal stopped before it could start it.")
        _store(db, agent_id, claimed)
        return claimed


def _start(actor: Actor, agent_id: str) -> str:
    """Why it could not; empty if it did."""
    try:
        runs.start(actor, agent_id, REQUEST)
    except Conflict:
        return "Another run was going on, so this one was skipped."
    except RehearsalError as error:
        return str(error)
    return ""


def _stored(db: Database, agent_id: str) -> Scheduled | None:
    stored = settings.get(db, f"schedule/{agent_id}")
    return Scheduled.model_validate(stored) if stored else None


def _store(db: Database, agent_id: str, scheduled: Scheduled | None) -> None:
    settings.put(db, f"schedule/{agent_id}", scheduled)
