"""The workspace's built-in local model: which one is chosen, and its server, started at first need."""

import threading
from weakref import WeakKeyDictionary

from core.llm.local import LocalServer, Machine, ModelFile, Speed
from core.records.base import Record
from core.records.errors import Invalid
from core.store import settings
from core.workspace.opened import Workspace

_KEY = "local_model"


class LocalChoice(Record):
    model: ModelFile
    speed: Speed


def chosen(workspace: Workspace) -> LocalChoice | None:
    stored = settings.get(workspace.db, _KEY)
    return LocalChoice.model_validate(stored) if stored else None


def choose(workspace: Workspace, choice: LocalChoice | None) -> None:
    settings.put(workspace.db, _KEY, choice)
    host(workspace).keep_only(choice.model if choice else None)


class Host:
    def __init__(self) -> None:
        self._servers: dict[ModelFile, LocalServer] = {}
        self._lock = threading.Lock()

    def serving(self, model: ModelFile) -> LocalServer:
        """Starts it if it is not running, which can take a minute."""
        with self._lock:
            if model in self._servers and not self._servers[model].running:
                self._servers.pop(model).stop()
            if model not in self._servers:
                if (path := model.path) is None:
                    raise Invalid(
                        f'The file of the local model "{model.name}" is no longer on this computer. '
                        "An admin can set it up again in Settings."
                    )
                self._servers[model] = LocalServer(path, model.name, Machine.here())
            return self._servers[model]

    def keep_only(self, kept: ModelFile | None) -> None:
        with self._lock:
            for model in self._servers.keys() - {kept}:
                self._servers.pop(model).stop()


_hosts: WeakKeyDictionary[Workspace, Host] = WeakKeyDictionary()


def host(workspace: Workspace) -> Host:
    if (found := _hosts.setdefault(workspace, new := Host())) is new:
        workspace.closing.callback(new.keep_only, None)
    return found
