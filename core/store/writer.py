"""Rows from many chats, committed together and off the event loop."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping

from core.records.base import Record
from core.store.database import Database

Row = Record | Mapping[str, object]


class Writer:
    """Whatever arrives during one commit goes into the next, so rows are stored in the order given."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._waiting: defaultdict[str, list[Row]] = defaultdict(list)
        self._next: asyncio.Task[None] | None = None
        self._last: asyncio.Task[None] | None = None

    def add(self, table: str, row: Row) -> None:
        self._waiting[table].append(row)
        if self._next is None:
            self._next = self._last = asyncio.create_task(self._commit(self._last))

    async def stored(self) -> None:
        """Return once every row added so far is on disk. After a failed commit, always raise."""
        if self._last:
            await asyncio.shield(self._last)

    async def _commit(self, previous: asyncio.Task[None] | None) -> None:
        if previous:
            await previous
        batch, self._waiting, self._next = self._waiting, defaultdict(list), None
        await asyncio.to_thread(self._insert, batch)

    def _insert(self, batch: Mapping[str, list[Row]]) -> None:
        with self._db.transaction(is_edit=False):
            for table, rows in batch.items():
                self._db.insert(table, rows)
