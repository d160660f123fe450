"""Starting, stopping and resuming runs of any kind."""

from collections.abc import Awaitable, Callable
from pkgutil import resolve_name
from typing import TypeVar

from core.agents import Services
from core.records.admin_only import withdrawn
from core.records.base import Json, Record, new_id, now
from core.records.errors import Conflict, Invalid, NotFound
from core.records.models import Connection
from core.records.run import ModelChoice, Run, RunOptions
from core.runs.runner import Job
from core.runs.session import Surroundings, open_services
from core.store import agents, runs
from core.workspace import models, secrets
from core.workspace.access import Actor, needs
from core.workspace.opened import Workspace

T = TypeVar("T")

# By name, so that a run imports only its own job.
JOBS = {
    "chats": "core.runs.chats:run_chats",
    "prompts": "core.runs.prompts:run_prompts",
    "rejudge": "core.runs.rejudge:run_rejudge",
}


def surroundings(workspace: Workspace, connection: Connection) -> Surroundings:
    allowance = workspace.limits.monthly_messages
    return Surroundings(
        models.started(workspace, connection), secrets.readable(workspace), secrets.search_service(workspace), allowance
    )


def with_services(
    workspace: Workspace, work: Callable[[Services], Awaitable[T]], choice: ModelChoice | None = None
) -> T:
    """Do one piece of model or network work that is not a run, and wait for it."""
    around = surroundings(workspace, models.connection_for(workspace, choice or ModelChoice()))

    async def do_it() -> T:
        async with open_services(workspace.db, around) as services:
            return await work(services)

    return workspace.runner.call(do_it())


@needs("editor")
def launch(
    actor: Actor, details: Json, plan: Record, options: RunOptions, also_store: Callable[[Run], None] | None = None
) -> Run:
    """`details` holds the fields of `Run` that are particular to the job, from `job` to `planned`."""
    connection = models.connection_for(actor.workspace, options.models)
    run = Run(
        **details,
        id=new_id(),
        repeats=options.repeat,
        concurrency=options.concurrency,
        names=connection.names,
        endpoint=_identity(connection),
        started_by=actor.person.name,
        started_at=now(),
    )

    def store() -> None:
        runs.add(actor.db, run, plan)
        actor.log(f'started "{run.title}" on "{run.subject_name}"')
        if also_store:
            also_store(run)

    _start(actor.workspace, run, connection, store)
    return run


@needs("editor")
def continue_run(actor: Actor, run: Run, plan: Record | None = None) -> Run:
    """Does what the run's plan, or a new `plan`, still lacks, with the models that it started with."""
    if run.job == "chats":
        as_run, current = agents.spec(actor.db, run.subject_id, run.version), agents.get(actor.db, run.subject_id)
        if withdrawn(as_run.settings, current.settings):
            raise Conflict("An admin has changed where this agent's requests go since this run. Start a new run.")
    connection = models.connection(actor.workspace).but(names=run.names)
    if run.endpoint and run.endpoint != _identity(connection):
        raise Invalid("This run used a model endpoint that is not connected now. Connect it again, or start a new run.")

    def store() -> None:
        if plan:
            runs.set_plan(actor.db, run.id, plan)
        runs.set_status(actor.db, run.id, "running")

    _start(actor.workspace, run, connection, store)
    return run.but(status="running")


@needs("editor")
def resume(actor: Actor, subject_id: str) -> Run:
    interrupted = [run for run in runs.recent(actor.db, subject_id, 10) if run.status in ("interrupted", "running")]
    if run_id := actor.workspace.runner.active_run(subject_id):
        return get(actor, run_id)
    if interrupted:
        return continue_run(actor, interrupted[0])
    raise NotFound("There is no interrupted run to resume.")


@needs("editor")
def cancel(actor: Actor, run_id: str) -> None:
    run = get(actor, run_id)
    if run.status == "running":
        actor.workspace.runner.stop(run_id, "cancelled")
        actor.log(f'cancelled a run of "{run.subject_name}"')


@needs("viewer")
def get(actor: Actor, run_id: str) -> Run:
    was_active = actor.workspace.runner.is_active(run_id)
    run = runs.get(actor.db, run_id)
    # On a full disk, a run cannot even note that it has stopped.
    if run.status == "running" and not was_active and not actor.workspace.runner.is_active(run_id):
        return run.but(status="interrupted", stop_reason="The workspace could not be saved. Is the disk full?")
    return run


@needs("viewer")
def wait(actor: Actor, run_id: str, seconds: float | None = None) -> Run:
    """The run once it has ended, or as it stands after this long."""
    actor.workspace.runner.wait(run_id, seconds)
    return get(actor, run_id)


@needs("viewer")
def recent(actor: Actor, subject_id: str, most: int | None = None, skip: int = 0) -> list[Run]:
    """Newest first."""
    return runs.recent(actor.db, subject_id, most, skip)


@needs("viewer")
def count(actor: Actor, subject_id: str) -> int:
    return runs.count(actor.db, subject_id)


def _identity(connection: Connection) -> str:
    return connection.endpoint.identity if connection.endpoint else ""


def _start(workspace: Workspace, run: Run, connection: Connection, store: Callable[[], None]) -> None:
    def store_whole() -> None:
        with workspace.db.transaction():
            store()

    job: Job = resolve_name(JOBS[run.job])
    workspace.runner.start(run, job, surroundings(workspace, connection), store_whole)
