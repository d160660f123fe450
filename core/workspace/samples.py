"""The sample agents in data/. Each is loaded once, so a deleted one stays deleted."""

from core.files import read_agent_folder
from core.paths import DASHBOARD
from core.records.errors import NotFound
from core.records.saved import SavedAgent
from core.records.text import listed
from core.store import settings
from core.workspace import agents, folders
from core.workspace.access import Actor, needs
from core.workspace.opened import Workspace

SAMPLES = DASHBOARD / "data"
FIRST_SAMPLE = "sample-faq"


def sample_agents() -> list[str]:
    return sorted(file.parent.name for file in SAMPLES.glob("*/agent.yaml"))


def first_time(workspace: Workspace, event: str) -> bool:
    """True once for each event. Call it in the transaction that acts on it."""
    if settings.get(workspace.db, f"happened/{event}"):
        return False
    settings.put(workspace.db, f"happened/{event}", True)
    return True


def load_agent(workspace: Workspace, name: str) -> None:
    rehearsal = Actor.local(workspace, "Rehearsal")
    with workspace.db.transaction():
        if first_time(workspace, name) and not agents.find(rehearsal, name):
            folders.import_agent(rehearsal, read_agent_folder(SAMPLES / name))


@needs("viewer")
def agent_named(actor: Actor, name: str) -> SavedAgent:
    """A sample is loaded when it is first asked for, which keeps a new workspace quick to open."""
    if name in sample_agents():
        load_agent(actor.workspace, name)
    if agent := agents.find(actor, name):
        return agent
    known = [agent.name for agent in agents.every(actor)] or sample_agents()
    raise NotFound(f'There is no agent called "{name}". Try {listed(known)}.')
