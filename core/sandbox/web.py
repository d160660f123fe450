"""Requests to addresses that an admin chose."""

from collections.abc import Mapping
from typing import Self

from core.records.tools import SearchService


class Web:
    """One for each run. `secrets` holds every value that `${NAME}` may read."""

    def __init__(self, secrets: Mapping[str, str], search: SearchService | None = None) -> None:
        self.secrets = secrets
        self.search = search

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        return None
