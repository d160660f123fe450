"""A run that starts by itself, every day or every week."""

import calendar
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import Field, field_validator

from core.records.base import Record, Text


class Schedule(Record):
    at: time
    zone: Text
    weekday: int | None = Field(None, ge=0, le=6)
    """From Monday; None for every day."""

    @field_validator("zone")
    @classmethod
    def _known(cls, zone: str) -> str:
        try:
            ZoneInfo(zone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError("There is no such time zone. Choose one such as Europe/Paris.") from None
        return zone

    @property
    def words(self) -> str:
        days = "day" if self.weekday is None else calendar.day_name[self.weekday]
        return f"every {days} at {self.at:%H:%M} ({self.zone})"

    def first_after(self, moment: datetime) -> datetime:
        """When the clocks go back, a time that comes twice counts once; one that they skip comes an hour late."""
        zone = ZoneInfo(self.zone)
        days = (moment.astimezone(zone).date() + timedelta(days=ahead) for ahead in range(-1, 9))
        times = (
            datetime.combine(day, self.at, zone).astimezone(UTC)
            for day in days
            if self.weekday in (None, day.weekday())
        )
        return next(due for due in times if due > moment)


class Scheduled(Record):
    """An agent's schedule, and how far it has been followed."""

    schedule: Schedule
    set_by: str
    followed_until: datetime
    problem: str = ""
    """Why no run started at `followed_until`, if one should have."""

    @property
    def next_run(self) -> datetime:
        return self.schedule.first_after(self.followed_until)
