"""Importing and exporting an agent as a folder."""

from collections.abc import Mapping, Sequence

from core.records.agent import AgentSpec
from core.records.base import Record, digest
from core.records.errors import Conflict
from core.records.folder import AgentFolder
from core.records.test import Test
from core.records.text import fold, listed
from core.runs.edits import setting_title
from core.store import Database, settings
from core.workspace import agents, tests
from core.workspace.access import Actor, needs

Parts = Mapping[str, tuple[str, str]]
"""For each part of an agent or suite, by key: how to name it, and a fingerprint of its content."""

_NAMED_AT_MOST = 8


class Imported(Record):
    agent: str
    version: int
    new_version: bool
    tests_changed: int
    articles_removed: tuple[str, ...] = ()


@needs("editor")
def import_agent(actor: Actor, folder: AgentFolder, *, overwrite: bool = False) -> Imported:
    """All or nothing. Tests that exist only in the workspace stay."""
    with actor.db.transaction():
        existing = agents.find(actor, folder.spec.settings.name)
        agent = existing or agents.create(actor, folder.spec, "Imported")
        names = {fold(test.name) for test in folder.tests}
        held = [saved.test for saved in tests.every(actor, agent.id) if fold(saved.test.name) in names]
        current = _parts(agents.spec(actor, agent.id), held) if existing else {}
        note_import(actor.db, agent.id, current, _parts(folder.spec, folder.tests), overwrite=overwrite)
        edits = agents.save(actor, agent.id, folder.spec, "Imported") if existing else []
        return Imported(
            agent=folder.spec.settings.name,
            version=agent.version + bool(edits),
            new_version=not existing or bool(edits),
            tests_changed=len(tests.save_many(actor, agent.id, folder.tests)),
            articles_removed=tuple(edit.title for edit in edits if edit.how == "removed"),
        )


@needs("viewer")
def export_agent(actor: Actor, agent_id: str) -> AgentFolder:
    return AgentFolder(spec=agents.spec(actor, agent_id), tests=tuple(s.test for s in tests.every(actor, agent_id)))


def note_import(db: Database, subject_id: str, current: Parts, incoming: Parts, *, overwrite: bool) -> None:
    """Refuses an import that would undo an edit made since the last one. Call it in the import's transaction."""
    key = f"imported/{subject_id}"
    last: dict[str, str] = settings.get(db, key) or {}
    now, new = ({part: mark for part, (_, mark) in parts.items()} for parts in (current, incoming))
    undone = [
        name
        for part, (name, _) in {**incoming, **current}.items()
        if now.get(part) not in (last.get(part), new.get(part))
    ]
    if undone and not overwrite:
        raise Conflict(
            "This would undo edits made in the dashboard since the last import: "
            f"{listed(undone, _NAMED_AT_MOST)}. "
            "Nothing was changed. Export to an empty folder to get them, or import with --overwrite to undo them."
        )
    kept = {part: mark for part, mark in last.items() if part not in now}
    settings.put(db, key, kept | new)


def _parts(spec: AgentSpec, suite: Sequence[Test]) -> dict[str, tuple[str, str]]:
    chosen = spec.settings.model_dump(mode="json", exclude_defaults=True, exclude={"name"})
    return {
        **{f"setting/{key}": (setting_title(key), digest(value)) for key, value in chosen.items()},
        **{f"article/{a.key}": (f'the article "{a.title}"', digest([a.title, a.body])) for a in spec.articles},
        **{
            f"test/{fold(test.name)}": (
                f'the test "{test.name}"',
                digest(test.model_dump(mode="json", exclude_defaults=True)),
            )
            for test in suite
        },
    }
