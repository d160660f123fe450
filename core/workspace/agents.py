"""Agents, their articles and their versions."""

from collections.abc import Sequence
from typing import TypeVar

from core.records.admin_only import admin_only_changes
from core.records.agent import AgentSettings, AgentSpec, with_tool_renamed
from core.records.article import Article
from core.records.base import Record
from core.records.change import Edit
from core.records.errors import Conflict, Invalid, Overtaken
from core.records.procedure import Procedure
from core.records.saved import SavedAgent, Version
from core.records.text import fold, listed
from core.records.tools import Action, Form
from core.runs.checks import unchecked_since
from core.runs.edits import describe, edits_between, setting_title, that_matter
from core.store import agents, inbox
from core.workspace.access import Actor, needs
from core.workspace.versions import what_became_of

R = TypeVar("R", bound=Record)
Item = Action | Form | Procedure


@needs("viewer")
def every(actor: Actor) -> list[SavedAgent]:
    return list(agents.current(actor.db))


@needs("viewer")
def get(actor: Actor, agent_id: str) -> SavedAgent:
    return agents.get(actor.db, agent_id)


@needs("viewer")
def find(actor: Actor, name: str) -> SavedAgent | None:
    return next((agent for agent in agents.current(actor.db) if fold(agent.name) == fold(name)), None)


@needs("viewer")
def spec(actor: Actor, agent_id: str, version: int | None = None) -> AgentSpec:
    """The current version unless one is given."""
    return agents.spec(actor.db, agent_id, version or agents.get(actor.db, agent_id).version)


@needs("viewer")
def versions(actor: Actor, agent_id: str) -> list[Version]:
    """Newest first."""
    return agents.versions(actor.db, agent_id)


@needs("viewer")
def unchecked_edits(actor: Actor, agent: SavedAgent) -> list[Edit]:
    """Since the last check. Empty until all tests have been run."""
    if (since := unchecked_since(actor.db, agent)) in (None, agent.version):
        return []
    old, new = (spec(actor, agent.id, number) for number in (since, agent.version))
    return that_matter(edits_between(old, new))


@needs("editor")
def create(actor: Actor, new: AgentSpec, note: str = "Created") -> SavedAgent:
    with actor.db.transaction():
        _allow(actor, None, new.settings)
        actor.log(f'created the agent "{new.settings.name}"')
        return agents.get(actor.db, agents.create(actor.db, new, actor.person.name, note))


@needs("editor")
def save(actor: Actor, agent_id: str, new: AgentSpec, note: str = "") -> list[Edit]:
    """Every change to an agent comes through here. It makes a version only if something differs."""
    with actor.db.transaction():
        agent = agents.get(actor.db, agent_id)
        if edits := edits_between(spec(actor, agent_id), new):
            _allow(actor, agent, new.settings)
            agents.add_version(actor.db, agent_id, new, actor.person.name, note)
            actor.log(f'changed {describe(edits)} of "{new.settings.name}"')
        return edits


@needs("editor")
def save_settings(actor: Actor, agent_id: str, opened: AgentSettings, edited: AgentSettings) -> list[Edit]:
    """Applies what differs from `opened`, which the form started from, and keeps other people's changes."""
    with actor.db.transaction():
        current = spec(actor, agent_id)
        changes = {field: value for field, value in edited if value != getattr(opened, field)}
        theirs = {
            field: value
            for field, value in current.settings
            if field in changes and value not in (getattr(opened, field), changes[field])
        }
        if theirs:
            titles = listed([*map(setting_title, theirs)])
            raise Overtaken(f"Someone else changed {titles} meanwhile. Nothing was saved.", opened.but(**theirs))
        return save(actor, agent_id, current.but(settings=current.settings.changed(changes)))


@needs("editor")
def save_item(actor: Actor, agent_id: str, setting: str, opened: Item | None, edited: Item | None) -> list[Edit]:
    """Adds (no `opened`), replaces or removes (no `edited`) one action, form or procedure, and leaves the others.

    Steps that use a renamed action or form follow it.
    """
    with actor.db.transaction():
        current = agents.get(actor.db, agent_id).settings
        items = getattr(current, setting)
        if opened and opened not in items:
            theirs = next((item for item in items if item.name == opened.name), None)
            how = "changed" if theirs else "removed or renamed"
            raise Overtaken(f'Someone else {how} "{opened.name}" meanwhile. Nothing was saved.', theirs)
        changes = {setting: _replaced(items, opened, edited)}
        if isinstance(opened, Action | Form) and edited:
            changes["procedures"] = [with_tool_renamed(each, opened.name, edited.name) for each in current.procedures]
        return save_settings(actor, agent_id, current, current.changed(changes))


@needs("editor")
def save_article(actor: Actor, agent_id: str, opened: Article | None, edited: Article | None) -> list[Edit]:
    """Adds an article (no `opened`), replaces one, or deletes one (no `edited`)."""
    with actor.db.transaction():
        current = spec(actor, agent_id)
        if opened and opened not in current.articles:
            theirs = what_became_of(actor, agent_id, opened)
            how = "changed" if theirs else "deleted"
            raise Overtaken(f'Someone else {how} "{opened.title}" meanwhile. Nothing was saved.', theirs)
        if edited and any(edited.key == other.key for other in current.articles if other != opened):
            raise Invalid(fields={"title": "Another article has this title."})
        return _with_articles(actor, agent_id, _replaced(current.articles, opened, edited))


@needs("editor")
def update_articles(
    actor: Actor, agent_id: str, put: Sequence[Article], remove: Sequence[str] = (), note: str = ""
) -> list[Edit]:
    """One version, in which `put` are added or replace those with the same key, and the keys in `remove` go."""
    with actor.db.transaction():
        gone = set(remove)
        articles = {article.key: article for article in spec(actor, agent_id).articles if article.key not in gone}
        articles.update((article.key, article) for article in put)
        return _with_articles(actor, agent_id, list(articles.values()), note)


@needs("editor")
def restore(actor: Actor, agent_id: str, version: int, previewed: int | None = None) -> list[Edit]:
    """Makes a new version like an old one. `previewed` is the version that it was shown to replace."""
    with actor.db.transaction():
        if previewed not in (None, agents.get(actor.db, agent_id).version):
            raise Conflict(
                "Someone changed this agent meanwhile. Nothing was restored. "
                "Cancel, then press Restore again to see what it would undo now."
            )
        return save(actor, agent_id, as_restored(actor, agent_id, version), f"Restored version {version}")


@needs("viewer")
def as_restored(actor: Actor, agent_id: str, version: int) -> AgentSpec:
    """The name and the cap stay as they are now."""
    old, now = spec(actor, agent_id, version), agents.get(actor.db, agent_id).settings
    return old.but(settings=old.settings.but(name=now.name, monthly_message_cap=now.monthly_message_cap))


@needs("editor")
def undo(actor: Actor, agent_id: str, edit: Edit, version: int) -> list[Edit]:
    """Puts one article or setting back as it was in `version`, and leaves the rest."""
    with actor.db.transaction():
        old, current = spec(actor, agent_id, version), spec(actor, agent_id)
        note = f"Restored {edit.title} from version {version}"
        if edit.part == "setting":
            settings = current.settings.changed({edit.key: getattr(old.settings, edit.key)})
            return save(actor, agent_id, current.but(settings=settings), note)
        before = [article for article in old.articles if article.key == edit.key]
        return update_articles(actor, agent_id, before, [] if before else [edit.key], note)


@needs("editor")
def note_change(actor: Actor, agent_id: str, note: str) -> None:
    """A version that says what changed inside a bot that runs elsewhere."""
    with actor.db.transaction():
        current = spec(actor, agent_id)
        agents.add_version(actor.db, agent_id, current, actor.person.name, note)
        actor.log(f'noted a change to "{current.settings.name}": {note}')


@needs("viewer")
def saved_chats(actor: Actor, agent_id: str) -> int:
    """How many chats deleting it would erase."""
    return inbox.count_chats(actor.db, agent_id)


@needs("editor")
def delete(actor: Actor, agent_id: str) -> None:
    """Its runs and results stay, and their links still open."""
    if actor.workspace.runner.active_run(agent_id):
        raise Conflict("This agent is running. Cancel the run first.")
    with actor.db.transaction():
        actor.log(f'deleted the agent "{agents.get(actor.db, agent_id).name}"')
        agents.delete(actor.db, agent_id)
        # Real customers' chats must not outlive the only screen that can erase them.
        inbox.delete_all(actor.db, agent_id)


def _replaced(items: Sequence[R], opened: R | None, edited: R | None) -> list[R]:
    return list(filter(None, [edited if item == opened else item for item in items] if opened else [*items, edited]))


def _with_articles(actor: Actor, agent_id: str, articles: list[Article], note: str = "") -> list[Edit]:
    settings = agents.get(actor.db, agent_id).settings
    return save(actor, agent_id, AgentSpec.parse({"settings": settings, "articles": articles}), note)


def _allow(actor: Actor, agent: SavedAgent | None, new: AgentSettings) -> None:
    if changes := admin_only_changes(agent.settings if agent else None, new):
        actor.require("admin", f"set {listed(changes)}")
    twin = find(actor, new.name)
    if twin and not (agent and agent.id == twin.id):
        raise Invalid(fields={"name": "Another agent has this name."})
