"""An agent's knowledge."""

from functools import lru_cache

from pydantic import Field

from core.records.base import Record, Text
from core.records.text import fold

MAX_ARTICLES = 20_000

# Each save compares the keys of all articles, several times.
_folded = lru_cache(maxsize=MAX_ARTICLES)(fold)


class Article(Record):
    title: Text = Field(min_length=1, max_length=500)
    body: Text = Field(min_length=1, max_length=1_000_000)
    id: Text = ""
    """The help centre's own id, if it has one."""

    @property
    def key(self) -> str:
        """What makes two articles the same one, across versions."""
        return f"#{self.id}" if self.id else _folded(self.title)


class Passage(Record):
    """The part of an article that an agent was given."""

    article: str
    """The article's key; empty for a source that an outside bot names."""
    title: Text
    text: Text = ""
