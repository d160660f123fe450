"""The secrets that `${NAME}` may read, and the web search service."""

import os

from core.records.tools import SearchService
from core.store import settings
from core.workspace.opened import Workspace

_PREFIX = "REHEARSAL_SECRET_"


def readable(workspace: Workspace) -> dict[str, str]:
    """Never hand these to a page."""
    from_environment = {
        name.removeprefix(_PREFIX): value for name, value in os.environ.items() if name.startswith(_PREFIX)
    }
    return from_environment | (settings.get(workspace.db, "secrets") or {})


def search_service(workspace: Workspace) -> SearchService | None:
    stored = settings.get(workspace.db, "search_service")
    return SearchService.model_validate(stored) if stored else None
