"""A column of dates and times, in whichever one way it is written."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from core.files.problems import Problems
from core.files.table import Row
from core.records.text import shorten

_DAY_AND_MONTH = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2\d{2}")
_SINCE_1970 = re.compile(r"\d{10}(\d{3}|\.\d+)?")
_SPREADSHEET_DAY = re.compile(r"\d{5}([.,]\d+)?")
_SPREADSHEET_START = datetime(1899, 12, 30, tzinfo=UTC)
_NO_DATE = datetime(1, 1, 1, tzinfo=UTC)
_CLOCK_ONLY = re.compile(r"\d{1,2}[:h]\d{2}(:\d{2})?\s*([ap]m)?", re.IGNORECASE)
_FIX = "Write dates as in 2026-03-14 10:30 or 2026-03-14 10:30+01:00, or remove this column."


def read_times(rows: Sequence[Row], column: str, problems: Problems) -> dict[int, datetime]:
    """By row number, for the rows that have a date. Without a zone, it is taken as UTC."""
    dated = [row for row in rows if row[column] and not _CLOCK_ONLY.fullmatch(row[column])]
    day_first, times = _day_comes_first(dated, column, problems), {}
    for row in dated:
        with problems.at(f"{row.place}, {column}"):
            time = _time(row[column], day_first)
            times[row.number] = time if time.tzinfo else time.replace(tzinfo=UTC)
    return times


def _day_comes_first(rows: Sequence[Row], column: str, problems: Problems) -> bool:
    """One date past the 12th settles it for the whole column."""
    dates = [(row, found) for row in rows if (found := _DAY_AND_MONTH.match(row[column]))]
    if any(int(found[1]) > 12 or found[2] == "." for _, found in dates):
        return True
    unclear = next((row for row, found in dates if int(found[1]) != int(found[3])), None)
    if unclear and not any(int(found[3]) > 12 for _, found in dates):
        problems.add(f"{unclear.place}, {column}", f'In "{unclear[column]}", the day could be the month. {_FIX}')
    return False


def _time(text: str, day_first: bool) -> datetime:
    if _SINCE_1970.fullmatch(text):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    if _SPREADSHEET_DAY.fullmatch(text):
        return _SPREADSHEET_START + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    from dateutil.parser import parse

    # What the text leaves out comes from the default, so a "3" or a "Monday" keeps its year.
    with suppress(ValueError, OverflowError):
        day_first = day_first and bool(_DAY_AND_MONTH.match(text))
        time = parse(text[:100], default=_NO_DATE, dayfirst=day_first, tzinfos=_offset)
        if time.year != _NO_DATE.year:
            return time
    raise ValueError(f'"{shorten(text, 40)}" cannot be read as a date. {_FIX}')


def _offset(zone: str | None, seconds: int | None) -> int | None:
    if zone and seconds is None:
        raise ValueError("A name such as CST stands for several zones.")
    return seconds
