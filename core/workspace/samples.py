"""The sample agents and prompt suites in data/. Each is loaded once, so a deleted one stays deleted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from core.files import read_agent_folder
from core.paths import DASHBOARD
from core.records.errors import NotFound
from core.records.saved import SavedAgent
from core.records.suite import SavedSuite
from core.records.text import listed
from core.store import settings
from core.workspace import agents, folders
from core.workspace.access import Actor, needs
from core.workspace.opened import Workspace

SAMPLES = DASHBOARD / "data"
FIRST_SAMPLE = "sample-faq"

Saved = TypeVar("Saved", SavedAgent, SavedSuite)


@dataclass(frozen=True)
class Samples(Generic[Saved]):
    """Those of one kind."""

    noun: str
    file: str
    """What marks a folder as one of them."""
    find: Callable[[Actor, str], Saved | None]
    every: Callable[[Actor], Sequence[Saved]]
    import_folder: Callable[[Actor, Path], object]

    @property
    def names(self) -> list[str]:
        return sorted(file.parent.name for file in SAMPLES.glob(f"*/{self.file}"))

    def load(self, workspace: Workspace, name: str) -> None:
        rehearsal = Actor.local(workspace, "Rehearsal")
        with workspace.db.transaction():
            if first_time(workspace, name) and not self.find(rehearsal, name):
                self.import_folder(rehearsal, SAMPLES / name)

    def named(self, actor: Actor, name: str) -> Saved:
        """A sample is loaded when it is first asked for, which keeps a new workspace quick to open."""
        if name in self.names:
            self.load(actor.workspace, name)
        if found := self.find(actor, name):
            return found
        known = [saved.name for saved in self.every(actor)] or self.names
        raise NotFound(f'There is no {self.noun} called "{name}". Try {listed(known)}.')


SAMPLE_AGENTS = Samples(
    "agent",
    "agent.yaml",
    agents.find,
    agents.every,
    lambda actor, path: folders.import_agent(actor, read_agent_folder(path)),
)


def first_time(workspace: Workspace, event: str) -> bool:
    """True once for each event. Call it in the transaction that acts on it."""
    if settings.get(workspace.db, f"happened/{event}"):
        return False
    settings.put(workspace.db, f"happened/{event}", True)
    return True


@needs("viewer")
def agent_named(actor: Actor, name: str) -> SavedAgent:
    return SAMPLE_AGENTS.named(actor, name)
