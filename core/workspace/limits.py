"""What an admin has capped, and how much of it is used."""

from core.records.limits import Limits
from core.runs.allowance import this_month
from core.store import journal, settings
from core.workspace.access import Actor, needs

_NAMES = {
    "monthly_messages": "the monthly allowance of messages",
    "tests_per_agent": "the most tests in one agent",
    "runs_kept": "the runs kept for each agent",
}


@needs("viewer")
def get(actor: Actor) -> Limits:
    return actor.workspace.limits


@needs("admin")
def save(actor: Actor, edited: Limits, opened: Limits | None = None) -> None:
    """Applies what differs from `opened`, which the form started from, and keeps other people's changes."""
    with actor.db.transaction():
        current = get(actor)
        changes = {
            field: value
            for field, value in edited
            if value not in (getattr(opened or current, field), getattr(current, field))
        }
        settings.put(actor.db, "limits", current.but(**changes))
        for field, value in changes.items():
            actor.log(f"changed {_NAMES[field]} from {_in_words(getattr(current, field))} to {_in_words(value)}")


@needs("viewer")
def messages_this_month(actor: Actor) -> dict[str, int]:
    """By agent id."""
    return journal.messages_used(actor.db, this_month())


def _in_words(limit: int | None) -> str:
    return "no limit" if limit is None else f"{limit:,}"
