"""Runs go on in one background thread, whoever started them and whether or not they watch."""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from core.records.errors import Conflict, RehearsalError
from core.records.run import Run, Status
from core.runs.allowance import Allowance
from core.runs.session import Session, Surroundings
from core.store import Database, journal, runs
from core.store.database import StorageFailed
from core.store.writer import Writer

T = TypeVar("T")

Job = Callable[[Session], Coroutine[Any, Any, None]]
"""Does whatever the run's stored plan still lacks, so that calling it again resumes the run."""

log = logging.getLogger("rehearsal")


@dataclass
class _Active:
    run_id: str
    ended: threading.Event = field(default_factory=threading.Event)
    work: asyncio.Task[None] | None = None
    stopped_as: Status | None = None


class Runner:
    def __init__(self, db: Database, after_run: Callable[[Run], None]) -> None:
        self._db = db
        self._after_run = after_run
        self.allowance = Allowance(db)
        self._active: dict[str, _Active] = {}
        self._starting = threading.Lock()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="runner", daemon=True)
        self._thread.start()

    def call(self, work: Coroutine[Any, Any, T]) -> T:
        """Do a short piece of async work, such as one playground reply, and wait for it."""
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def start(self, run: Run, job: Job, around: Surroundings, store: Callable[[], None]) -> None:
        """`store` saves the run as running, once it is certain that it will."""
        with self._starting:
            if run.subject_id in self._active:
                raise Conflict(f'"{run.subject_name}" is already running. Wait for that run, or cancel it.')
            store()
            active = self._active[run.subject_id] = _Active(run.id)
        asyncio.run_coroutine_threadsafe(self._see_through(run, job, around, active), self._loop)

    def active_run(self, subject_id: str) -> str | None:
        active = self._active.get(subject_id)
        return active.run_id if active else None

    def is_active(self, run_id: str) -> bool:
        with self._starting:
            return any(active.run_id == run_id for active in list(self._active.values()))

    def wait(self, run_id: str, seconds: float | None = None) -> bool:
        """Whether the run has ended by then."""
        return all(active.ended.wait(seconds) for active in list(self._active.values()) if active.run_id == run_id)

    def stop(self, run_id: str, status: Status) -> None:
        def stop_it() -> None:
            for active in list(self._active.values()):
                if active.run_id == run_id and not active.stopped_as:
                    active.stopped_as = status
                    if active.work:
                        active.work.cancel()

        self._loop.call_soon_threadsafe(stop_it)
        self.wait(run_id, 10)

    def close(self) -> None:
        self.allowance.shutting_down = True
        for active in list(self._active.values()):
            self.stop(active.run_id, "interrupted")
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _see_through(self, run: Run, job: Job, around: Surroundings, active: _Active) -> None:
        try:
            status, reason = await self._do(run, job, around, active)
            # Cancelling only the confirmation of a finished run leaves it finished.
            if status == "cancelled" and run.status == "finished":
                status = "finished"
            # On a full disk even this fails. The run then counts as interrupted, as after a crash.
            with suppress(StorageFailed):
                await asyncio.to_thread(runs.set_status, self._db, run.id, status, reason)
                await asyncio.to_thread(self._after_run, run)
        finally:
            del self._active[run.subject_id]
            active.ended.set()

    async def _do(self, run: Run, job: Job, around: Surroundings, active: _Active) -> tuple[Status, str]:
        writer = Writer(self._db)
        try:
            try:
                written = await asyncio.to_thread(journal.of_run, self._db, run.id)
                if not active.stopped_as:
                    active.work = asyncio.create_task(
                        job(Session(run, self._db, around, writer, self.allowance, written))
                    )
                    await active.work
            finally:
                await writer.stored()
        except asyncio.CancelledError:
            pass
        except StorageFailed as error:
            return "interrupted", str(error)
        except RehearsalError as error:
            return "finished", str(error)
        except Exception:
            log.exception("A run stopped unexpectedly")
            return ("cancelled", "Rehearsal met a fault of its own, and stopped the run. Its log has the details.")
        return active.stopped_as or "finished", ""
