"""The secrets that `${NAME}` may read, and the web search service."""

import os
import re

from core.records.agent import AgentSettings
from core.records.base import Record
from core.records.errors import Invalid
from core.records.requests import slots_in
from core.records.text import clean
from core.records.tools import SearchService
from core.store import agents, settings
from core.workspace.access import Actor, needs
from core.workspace.opened import Workspace

_PREFIX = "REHEARSAL_SECRET_"
LONGEST_SECRET = 8000


class ListedSecret(Record):
    """Everything about a secret but its value."""

    name: str
    saved: bool
    """False if it comes from the environment."""
    used_by: tuple[str, ...]


def readable(workspace: Workspace) -> dict[str, str]:
    """Never hand these to a page."""
    from_environment = {
        name.removeprefix(_PREFIX): value for name, value in os.environ.items() if name.startswith(_PREFIX)
    }
    return from_environment | _saved(workspace)


def search_service(workspace: Workspace) -> SearchService | None:
    stored = settings.get(workspace.db, "search_service")
    return SearchService.model_validate(stored) if stored else None


@needs("admin")
def every(actor: Actor) -> list[ListedSecret]:
    saved = _saved(actor.workspace)
    uses = {agent.name: _read_by(agent.settings) for agent in agents.current(actor.db)}
    return [
        ListedSecret(name=name, saved=name in saved, used_by=tuple(a for a in uses if name in uses[a]))
        for name in sorted(readable(actor.workspace))
    ]


@needs("viewer")
def missing(actor: Actor, agent: AgentSettings) -> list[str]:
    """The secrets that this agent's real requests would read, and that are not set."""
    known = readable(actor.workspace)
    return [name for name in _read_by(agent) if name not in known]


@needs("admin")
def put(actor: Actor, name: str, value: str) -> None:
    name = name.strip().removeprefix("${").removesuffix("}")
    if not re.fullmatch(r"\w{1,120}", name, re.ASCII):
        raise Invalid(fields={"name": "Use plain letters, digits and underscores, as in SHOP_TOKEN."})
    with actor.db.transaction():
        settings.put(actor.db, "secrets", _saved(actor.workspace) | {name: _key("value", value)})
        actor.log(f"set the secret {name}")


@needs("admin")
def remove(actor: Actor, name: str) -> None:
    with actor.db.transaction():
        kept = {other: value for other, value in _saved(actor.workspace).items() if other != name}
        settings.put(actor.db, "secrets", kept)
        actor.log(f"removed the secret {name}")


@needs("viewer")
def search_address(actor: Actor) -> str:
    """Empty if no search service is set up."""
    service = search_service(actor.workspace)
    return service.url if service else ""


@needs("admin")
def set_search_service(actor: Actor, url: str, key: str) -> None:
    """Always both, so that a saved key never goes to another address."""
    service = SearchService.parse({"key": _key("key", key)} | ({"url": url} if url.strip() else {}))
    settings.put(actor.db, "search_service", service)
    actor.log("set up web search")


@needs("admin")
def remove_search_service(actor: Actor) -> None:
    settings.put(actor.db, "search_service", None)
    actor.log("turned web search off")


def _saved(workspace: Workspace) -> dict[str, str]:
    return settings.get(workspace.db, "secrets") or {}


def _key(field: str, typed: str) -> str:
    key = clean(typed).strip()
    if not key:
        raise Invalid(fields={field: "This is required."})
    if len(key) > LONGEST_SECRET or not key.isprintable():
        raise Invalid(fields={field: f"This must be one line of at most {LONGEST_SECRET:,} characters."})
    return key


def _read_by(agent: AgentSettings) -> list[str]:
    """Any other action is never sent, so its secrets are never read."""
    sent = [agent.endpoint if agent.runs_elsewhere else None, *(a for a in agent.actions if a.read_only)]
    parts = {"url", "headers", "body", "opening"}
    return slots_in([request.model_dump(include=parts) for request in sent if request], "secret")
