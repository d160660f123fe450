"""Which changes to an agent only an admin may make: those that decide where requests go, and the cap."""

from core.records.agent import AgentSettings
from core.records.outside import BotEndpoint
from core.records.tools import Action

_ENDPOINT_LABELS = {
    "url": "the bot's URL",
    "method": "the bot's method",
    "headers": "the bot's headers",
    "body": "the request sent to the bot",
    "opening": "the request that opens a conversation",
    "test_instance": "the statement that the bot is a test instance",
}


def admin_only_changes(old: AgentSettings | None, new: AgentSettings) -> list[str]:
    """What differs and needs an admin, in plain words. Taking a request away never does."""
    old = old or AgentSettings.parse({"name": new.name})
    changes = _endpoint_changes(old.endpoint, new.endpoint)
    if new.runs_elsewhere and new.kind != old.kind and not changes:
        changes.append("the kind of bot")
    # By request and not by name, so that anyone may rename an action.
    approved = [_request(action) for action in old.actions]
    changes += [
        f'the request of the action "{action.name}" (URL, method, headers)'
        for action in new.actions
        if (action.url or action.headers) and _request(action) not in approved
    ]
    if new.monthly_message_cap != old.monthly_message_cap:
        changes.append("the monthly message cap")
    return changes


def withdrawn(earlier: AgentSettings, current: AgentSettings) -> bool:
    """Whether an earlier version would send requests that an admin no longer allows."""
    return bool(admin_only_changes(current, earlier.but(monthly_message_cap=current.monthly_message_cap)))


def _endpoint_changes(old: BotEndpoint | None, new: BotEndpoint | None) -> list[str]:
    if new is None:
        return []
    if old is None:
        return [_ENDPOINT_LABELS["url"]]
    return [label for field, label in _ENDPOINT_LABELS.items() if getattr(old, field) != getattr(new, field)]


def _request(action: Action) -> object:
    # A real call carries its parameters in the URL.
    query = sorted(action.parameters) if action.read_only else None
    return action.method, action.url, action.headers, query
