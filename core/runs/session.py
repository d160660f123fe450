"""What a job is given to do its run with."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from core.agents import Services
from core.llm import ModelClient, Throttle
from core.llm.embeddings import Embedders
from core.llm.throttle import MOST, USUAL_START
from core.records.models import Connection
from core.records.run import Run
from core.records.tools import SearchService
from core.runs.allowance import Allowance
from core.runs.journal import AttemptJournal
from core.sandbox import Web
from core.store import Database
from core.store.embeddings import StoredEmbeddings
from core.store.journal import Line
from core.store.writer import Writer


@dataclass(frozen=True)
class Surroundings:
    """What the workspace's settings say about the outside world, read when a piece of work starts."""

    connection: Connection
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    search: SearchService | None = None
    monthly_messages: int | None = None


@asynccontextmanager
async def open_services(
    db: Database, around: Surroundings, concurrency: int | None = None, usual_start: int = USUAL_START
) -> AsyncIterator[Services]:
    """A chosen `concurrency` is where the limit starts, and it never grows past it."""
    endpoint = around.connection.endpoint
    fixed = min(filter(None, (concurrency, endpoint.concurrency if endpoint else None)), default=None)
    throttle = Throttle(fixed or usual_start, fixed or min(4 * usual_start, MOST))
    async with AsyncExitStack() as stack:
        client = await stack.enter_async_context(ModelClient(endpoint, throttle)) if endpoint else None
        web = await stack.enter_async_context(Web(around.secrets, around.search))
        yield Services(around.connection, client, throttle, web, Embedders(client, StoredEmbeddings(db)))


@dataclass(frozen=True)
class Session:
    run: Run
    db: Database
    around: Surroundings
    writer: Writer
    allowance: Allowance
    written_before: Mapping[str, Sequence[Line]]
    """What an interrupted run had journalled, by attempt."""

    def journal(self, slot: str, baseline: Sequence[Line] = ()) -> AttemptJournal:
        """`slot` names one attempt within the run, the same way each time that the run resumes."""
        attempt = f"{self.run.id}/{slot}"
        return AttemptJournal(self.writer, self.run.id, attempt, self.written_before.get(attempt, ()), baseline)


async def together(work: Iterable[Coroutine[Any, Any, object]]) -> None:
    """Do all of it at once. The first failure cancels the rest, and is raised as itself."""
    try:
        async with asyncio.TaskGroup() as group:
            for each in work:
                group.create_task(each)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
