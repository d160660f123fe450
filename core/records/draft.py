"""A proposed test. It is not run or counted until a person accepts it."""

from core.records.base import Record, Text
from core.records.test import Test


class Draft(Record):
    id: str
    test: Test
    origin: Text
    """What it was made from, and by what, as the reader is told."""
    article: str = ""
    """The key of the article that it tests, if any."""
