"""Agents and tests as the workspace holds them."""

from datetime import datetime

from core.records.agent import AgentSettings
from core.records.base import Record
from core.records.test import Test


class SavedAgent(Record):
    id: str
    version: int
    checked_version: int | None
    """The version of the last run that counted as a check."""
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
