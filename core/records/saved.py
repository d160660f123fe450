"""Agents and tests as the workspace holds them."""

from datetime import datetime

from core.records.agent import AgentSettings
from core.records.base import Record
from core.records.test import Test


class SavedAgent(Record):
    id: str
    version: int
    checked_version: int | None
    """The last version that a whole run got through without errors."""
    settings: AgentSettings

    @property
    def name(self) -> str:
        return self.settings.name


class Version(Record):
    number: int
    author: str
    note: str
    created_at: datetime


class SavedTest(Record):
    id: str
    revision: int
    test: Test
    author: str
