"""Which endpoint and models are in use."""

import os

from core.records.errors import Invalid
from core.records.models import Connection, ModelEndpoint, ModelNames
from core.records.run import ModelChoice
from core.store import settings
from core.workspace import judge_scores, local_host
from core.workspace.opened import Workspace

CHOSEN_KEY = "connection"


def connection(workspace: Workspace) -> Connection:
    """The one chosen in Settings, or else the environment's. It holds the key: never hand it to a page.

    The local model's has no address until `started` gives it one.
    """
    if local := local_host.chosen(workspace):
        name = local.model.name
        endpoint = ModelEndpoint(url="", only_model=name, judge_refusal=_judge_refusal(workspace, name))
        return Connection(endpoint=endpoint, names=ModelNames(default=name))
    environment, choice = from_environment(), chosen(workspace)
    # Models can be chosen in Settings for the environment's endpoint.
    return choice.but(endpoint=choice.endpoint or environment.endpoint) if choice else environment


def chosen(workspace: Workspace) -> Connection | None:
    stored = settings.get(workspace.db, CHOSEN_KEY)
    return Connection.model_validate(stored) if stored else None


def from_environment() -> Connection:
    choice = ModelChoice.from_environment()
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    endpoint = ModelEndpoint(url=choice.endpoint_url, key=key) if choice.endpoint_url else None
    return Connection(endpoint=endpoint, names=choice.names)


def connection_for(workspace: Workspace, choice: ModelChoice) -> Connection:
    """The workspace's connection, with the model names of the command that asks."""
    own = connection(workspace)
    if choice.endpoint_url and choice.endpoint_url.rstrip("/") != (own.endpoint and own.endpoint.url.rstrip("/")):
        raise Invalid(
            "This command's environment names a model endpoint, but the workspace uses "
            f"{'another one' if own.endpoint else 'none'}. Nothing was run. Unset OPENAI_BASE_URL and "
            "OPENAI_API_KEY to use the workspace's, or have an admin change it in Settings."
        )
    if own.endpoint and own.endpoint.only_model:
        return own
    # A command's default model stands for every role that it does not name.
    named = choice.names.model_dump(exclude_defaults=True)
    return own.but(names=choice.names if choice.names.default else own.names.but(**named))


def started(workspace: Workspace, connection: Connection) -> Connection:
    """Ready for calls. If the local model cannot start, this raises: chats never go elsewhere instead."""
    waiting, local = connection.endpoint, local_host.chosen(workspace)
    if waiting is None or waiting.url:
        return connection
    if local is None or local.model.name != waiting.only_model:
        raise Invalid("The model has just been changed in Settings. Try again.")
    endpoint = local_host.host(workspace).serving(local.model).endpoint(local.speed)
    return connection.but(endpoint=endpoint.but(judge_refusal=waiting.judge_refusal))


def _judge_refusal(workspace: Workspace, name: str) -> str:
    checked = judge_scores.get(workspace.db, name, name)
    if checked is None:
        return f'The local model "{name}" must pass the judge check first. An admin can run it in Settings.'
    if not checked.score.passed:
        return f'The local model "{name}" failed the judge check, so it may not judge. Choose another in Settings.'
    return ""
