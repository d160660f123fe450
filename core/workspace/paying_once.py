"""Paid work that is asked for again while it is under way, as by a second press of its button."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

from core.workspace.opened import Workspace

T = TypeVar("T")

_under_way: dict[tuple[Workspace, Hashable], Future[Any]] = {}
_starting = threading.Lock()


def once(workspace: Workspace, what: Hashable, work: Callable[[], T]) -> T:
    """Whoever asks meanwhile waits, and gets the same answer. Refusing them would leave nobody to show it to."""
    mine = Future[T]()
    with _starting:
        shared: Future[T] = _under_way.setdefault((workspace, what), mine)
    if shared is mine:
        try:
            mine.set_result(work())
        except BaseException as error:
            mine.set_exception(error)
        finally:
            del _under_way[workspace, what]
    return shared.result()
