"""Connecting an outside bot or the search service, and trying it before any test depends on it."""

from dataclasses import replace
from itertools import count

from core.agents import refusal_to_run
from core.agents.outside import Example, Trial, from_curl, send_test_message
from core.records.admin_only import admin_only_changes
from core.records.agent import AgentSettings
from core.records.errors import Invalid
from core.records.text import clean, fold, listed
from core.sandbox import search_web
from core.store import agents
from core.workspace import jobs, secrets
from core.workspace.access import Actor, needs


@needs("admin")
def read_example(actor: Actor, command: str, bot_name: str) -> Example:
    """Keys in the example are saved as secrets, under free names. Only those names come back."""
    prefix = fold(bot_name).encode("ascii", "ignore").decode()[:30] or "bot"
    with actor.db.transaction():
        taken = secrets.readable(actor.workspace)
        tries = (from_curl(command, f"{prefix} {number if number > 1 else ''}") for number in count(1))
        example = next(each for each in tries if all(taken.get(name, key) == key for name, key in each.secrets.items()))
        for name, key in example.secrets.items():
            secrets.put(actor, name, key)
    return replace(example, secrets=dict.fromkeys(example.secrets, ""))


@needs("editor")
def try_bot(actor: Actor, agent_id: str | None, typed: AgentSettings, message: str) -> Trial:
    """`typed` need not be saved, so it is held to the same rule as saving it."""
    saved = agents.get(actor.db, agent_id).settings if agent_id else None
    if changes := admin_only_changes(saved, typed):
        actor.require("admin", f"set {listed(changes)}")
    if refusal := refusal_to_run(typed):
        raise Invalid(refusal)
    text = clean(message).strip() or "Hello"
    return jobs.with_services(actor.workspace, lambda services: send_test_message(typed, services.web, text))


@needs("admin")
def try_search(actor: Actor) -> int:
    """How many pages one real search found."""
    if not (service := secrets.search_service(actor.workspace)):
        raise Invalid("No search service is set up.")
    found = jobs.with_services(actor.workspace, lambda services: search_web(services.web, service, "bicycle"))
    return len(found["result"])
