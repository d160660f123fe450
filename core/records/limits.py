"""What an admin has capped."""

from pydantic import Field

from core.records.base import Record
from core.records.test import MAX_TESTS


class Limits(Record):
    tests_per_agent: int = Field(MAX_TESTS, ge=1, le=MAX_TESTS)
    monthly_messages: int | None = Field(None, ge=0)
    runs_kept: int | None = Field(None, ge=1)
