"""What an import would do, before it is done, and doing exactly that."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from core.records.admin_only import admin_only_changes
from core.records.agent import AgentSettings
from core.records.change import Edit
from core.records.errors import Conflict
from core.records.folder import AgentFolder
from core.records.outside import BotEndpoint
from core.records.requests import slots_in
from core.records.saved import SavedAgent, SavedTest
from core.records.test import Test
from core.records.text import counted, fold, listed
from core.records.tools import Action
from core.runs.edits import edits_between
from core.workspace import agents, folders, tests
from core.workspace.access import Actor, needs

_OUTDATED = (
    "Something changed after you were shown the preview. Nothing was imported. "
    "Read the preview as it is now, then try again."
)
_TEST_INSTANCE = (
    "It states that this bot is a test instance. If it is your live bot, "
    "tests could send real tickets, emails and refunds."
)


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
    to_approve: tuple[str, ...]

    @property
    def totals(self) -> str:
        """For an agent that exists. What would be lost comes first."""
        articles = Counter[str](edit.how for edit in self.edits if edit.part == "article")
        verbs = (("removed", "deletes"), ("changed", "changes"), ("added", "adds"))
        parts = [f"{verb} {counted(articles[how], 'article')}" for how, verb in verbs if articles[how]]
        said = [f"This {listed(parts)}."] if parts else []
        if settings := [edit.title for edit in self.edits if edit.part == "setting"]:
            said.append(f"{'It also' if parts else 'This'} changes {listed(settings)}.")
        return " ".join(said)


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
    new = folder.spec.settings
    if (existing := agents.find(actor, new.name)) is None:
        return AgentPreview(None, (), TestsPreview(folder.tests, (), 0), to_approve(None, new))
    edits = edits_between(agents.spec(actor, existing.id), folder.spec)
    edits.sort(key=lambda edit: (edit.part != "setting", edit.how != "removed"))
    return AgentPreview(
        existing, tuple(edits), of_tests(actor, existing.id, folder.tests), to_approve(existing.settings, new)
    )


@needs("editor")
def import_tests(actor: Actor, agent_id: str, incoming: Sequence[Test], shown: TestsPreview) -> list[SavedTest]:
    with actor.db.transaction():
        if of_tests(actor, agent_id, incoming) != shown:
            raise Conflict(_OUTDATED)
        return tests.save_many(actor, agent_id, shown.to_save)


@needs("editor")
def import_agent(actor: Actor, folder: AgentFolder, shown: AgentPreview) -> folders.Imported:
    def basis(preview: AgentPreview) -> object:
        return preview.existing and (preview.existing.id, preview.existing.version), preview.tests, preview.to_approve

    with actor.db.transaction():
        if basis(of_agent(actor, folder)) != basis(shown):
            raise Conflict(_OUTDATED)
        return folders.import_agent(actor, folder, overwrite=True)


def to_approve(old: AgentSettings | None, new: AgentSettings) -> tuple[str, ...]:
    """Whatever in `new` takes an admin, spelt out: a sentence each."""
    before = old or AgentSettings.parse({"name": new.name})
    said = []
    if new.endpoint and admin_only_changes(before, before.but(kind=new.kind, endpoint=new.endpoint)):
        said.append(_request("Messages go to", new.endpoint))
        if opening := new.endpoint.opening:
            said.append(f"Each chat is opened at {opening.url} ({opening.method}), with the same headers.")
        said += [_TEST_INSTANCE] * new.endpoint.test_instance
    for action in new.actions:
        if admin_only_changes(before, before.but(actions=(action,))):
            said.append(_request(f'The action "{action.name}" calls', action))
    if (cap := new.monthly_message_cap) != before.monthly_message_cap:
        said.append(f"The monthly message cap {'is lifted' if cap is None else f'becomes {cap:,}'}.")
    return tuple(said)


def _request(lead: str, request: BotEndpoint | Action) -> str:
    said = f"{lead} {request.url or 'no address yet'} ({request.method})"
    if headers := [f'"{name}: {value}"' for name, value in request.headers.items()]:
        said += f", with {listed(headers)}"
    if names := slots_in(request.model_dump(include={"url", "headers", "body", "opening"}), "secret"):
        said += f". That sends your {'secret' if len(names) == 1 else 'secrets'} {listed(names)} there"
    return f"{said}."
