"""Which endpoint and models are in use."""

import os

from core.records.errors import Invalid
from core.records.models import Connection, ModelEndpoint
from core.records.run import ModelChoice
from core.store import settings
from core.workspace.opened import Workspace


def connection(workspace: Workspace) -> Connection:
    """The one chosen in Settings, or else the environment's. It holds the key: never hand it to a page."""
    if chosen := settings.get(workspace.db, "connection"):
        return Connection.model_validate(chosen)
    choice = ModelChoice.from_environment()
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    endpoint = ModelEndpoint(url=choice.endpoint_url, key=key) if choice.endpoint_url else None
    return Connection(endpoint=endpoint, names=choice.names)


def connection_for(workspace: Workspace, choice: ModelChoice) -> Connection:
    """The workspace's connection, with the model names of the command that asks."""
    own = connection(workspace)
    if choice.endpoint_url and choice.endpoint_url.rstrip("/") != (
        own.endpoint and own.endpoint.url.rstrip("/")
    ):
        raise Invalid(
            "This command's environment names a model endpoint, but the workspace uses "
            f"{'another one' if own.endpoint else 'none'}. Nothing was run. Unset OPENAI_BASE_URL and "
            "OPENAI_API_KEY to use the workspace's, or have an admin change it in Settings."
        )
    # A command's default model stands for every role that it does not name.
    named = choice.names.model_dump(exclude_defaults=True)
    return own.but(names=choice.names if choice.names.default else own.names.but(**named))
