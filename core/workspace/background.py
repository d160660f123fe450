"""Slow work on models, such as a download, that goes on when its page is closed. One piece at a time."""

import logging
import threading
from collections.abc import Callable
from weakref import WeakKeyDictionary

from core.records.base import Record
from core.records.errors import Conflict, RehearsalError
from core.workspace.access import Actor, needs
from core.workspace.opened import Workspace

log = logging.getLogger("rehearsal")


class Progress(Record):
    step: str = ""
    """Empty once the work has ended."""
    share: float = 0
    failure: str = ""


class Cancelled(RehearsalError):
    """Raised inside the work, at its next report."""


class Task:
    def __init__(self, step: str) -> None:
        self.progress = Progress(step=step)
        self.cancelled = threading.Event()

    def report(self, step: str, share: float = 0) -> None:
        if self.cancelled.is_set():
            raise Cancelled
        self.progress = Progress(step=step, share=share)

    def see_through(self, work: Callable[["Task"], None]) -> None:
        failure = ""
        try:
            work(self)
        except RehearsalError as error:
            failure = str(error)
        except Exception:
            # Closing the workspace cancels the work, and pulls the database from under it.
            if not self.cancelled.is_set():
                log.exception("Work on a model stopped unexpectedly")
            failure = "Rehearsal met a fault of its own. Its log has the details."
        self.progress = Progress(failure="" if self.cancelled.is_set() else failure)


_latest: WeakKeyDictionary[Workspace, Task] = WeakKeyDictionary()
_starting = threading.Lock()


def start(workspace: Workspace, first_step: str, work: Callable[[Task], None]) -> None:
    with _starting:
        refuse_if_busy(workspace)
        task = _latest[workspace] = Task(first_step)
    workspace.closing.callback(task.cancelled.set)
    threading.Thread(target=task.see_through, args=[work], name="model work", daemon=True).start()


def refuse_if_busy(workspace: Workspace) -> None:
    if (task := _latest.get(workspace)) and task.progress.step:
        raise Conflict(f"Rehearsal is busy: {task.progress.step}. Wait for that, or cancel it.")


@needs("admin")
def progress(actor: Actor) -> Progress:
    task = _latest.get(actor.workspace)
    return task.progress if task else Progress()


@needs("admin")
def cancel(actor: Actor) -> None:
    """Stops the work, or clears the failure that it ended in."""
    if task := _latest.get(actor.workspace):
        task.cancelled.set()
        if not task.progress.step:
            task.progress = Progress()
