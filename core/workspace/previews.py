"""What an import would do, before it is done."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.records.change import Edit
from core.records.folder import AgentFolder
from core.records.saved import SavedAgent
from core.records.test import Test
from core.records.text import counted, fold, listed
from core.runs.edits import edits_between
from core.workspace import agents, tests
from core.workspace.access import Actor, needs


@dataclass(frozen=True)
class TestsPreview:
    new: tuple[Test, ...]
    replaced: tuple[tuple[Test, Test], ...]
    """Each as it is and as it would be."""
    unchanged: int

    @property
    def to_save(self) -> list[Test]:
        return [*self.new, *(new for _, new in self.replaced)]

    @property
    def sentence(self) -> str:
        counts = {"new": len(self.new), "changed": len(self.replaced), "already here": self.unchanged}
        parts = [f"{count:,} {what}" for what, count in counts.items() if count]
        return f"{counted(sum(counts.values()), 'test')}: {listed(parts)}." if parts else "No tests."


@dataclass(frozen=True)
class AgentPreview:
    existing: SavedAgent | None
    """The agent of that name, which would get a new version."""
    edits: tuple[Edit, ...]
    tests: TestsPreview


@needs("editor")
def of_tests(actor: Actor, agent_id: str, incoming: Sequence[Test]) -> TestsPreview:
    held = {fold(saved.test.name): saved.test for saved in tests.every(actor, agent_id)}
    pairs = [(held.get(fold(test.name)), test) for test in incoming]
    return TestsPreview(
        new=tuple(new for old, new in pairs if old is None),
        replaced=tuple((old, new) for old, new in pairs if old and old != new),
        unchanged=sum(old == new for old, new in pairs),
    )


@needs("editor")
def of_agent(actor: Actor, folder: AgentFolder) -> AgentPreview:
    if (existing := agents.find(actor, folder.spec.settings.name)) is None:
        return AgentPreview(None, (), TestsPreview(folder.tests, (), 0))
    edits = edits_between(agents.spec(actor, existing.id), folder.spec)
    return AgentPreview(existing, tuple(edits), of_tests(actor, existing.id, folder.tests))
