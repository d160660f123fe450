"""What an admin has capped, and how much of it is used."""

from core.records.limits import Limits
from core.runs.allowance import this_month
from core.store import journal, settings
from core.workspace.access import Actor, needs


@needs("viewer")
def get(actor: Actor) -> Limits:
    return actor.workspace.limits


@needs("admin")
def save(actor: Actor, limits: Limits) -> None:
    settings.put(actor.db, "limits", limits)
    actor.log("changed the workspace's limits")


@needs("viewer")
def messages_this_month(actor: Actor) -> dict[str, int]:
    """By agent id."""
    return journal.messages_used(actor.db, this_month())
