"""The monthly message allowance, shared by every run and playground chat."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from core.records.base import now
from core.records.errors import Undecided
from core.records.text import counted
from core.store import Database, journal
from core.store.writer import Writer


def this_month() -> str:
    return f"{now():%Y-%m}"


class OutOfMessages(Undecided):
    pass


@dataclass(frozen=True)
class Caps:
    agent_id: str
    for_agent: int | None
    for_workspace: int | None


@dataclass
class Reservation:
    used: int = 0


class Allowance:
    """A chat reserves the most that it can use before it starts.

    So a cap is never overshot, and the last messages finish a few chats instead of starting many.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        self._months: dict[str, Counter[str]] = {}
        self._reserved: Counter[str] = Counter()
        self._released = asyncio.Event()
        self.shutting_down = False

    @asynccontextmanager
    async def reserve(self, caps: Caps, most: int, writer: Writer) -> AsyncIterator[Reservation]:
        """Waits while other chats may still give messages back. Raises OutOfMessages if they cannot."""
        while _shortage(caps, most, self._used() + self._reserved):
            if cause := _shortage(caps, most, self._used()):
                raise OutOfMessages(cause)
            self._released.clear()
            await self._released.wait()
        self._reserved[caps.agent_id] += most
        reservation = Reservation()
        try:
            yield reservation
        finally:
            self._reserved[caps.agent_id] -= most
            if reservation.used:
                self._used()[caps.agent_id] += reservation.used
                row = {"agent_id": caps.agent_id, "month": this_month(), "messages": reservation.used}
                writer.add("messages_used", row)
            self._released.set()

    def _used(self) -> Counter[str]:
        if (month := this_month()) not in self._months:
            self._months[month] = Counter(journal.messages_used(self._db, month))
        return self._months[month]


def _shortage(caps: Caps, wanted: int, used: Counter[str]) -> str:
    for name, cap, spent in (
        ("This agent's monthly cap", caps.for_agent, used[caps.agent_id]),
        ("The workspace's monthly allowance", caps.for_workspace, used.total()),
    ):
        if cap is not None and spent + wanted > cap:
            return (
                f"{name} of {counted(cap, 'message')} has {max(cap - spent, 0):,} left, "
                f"and this chat may need {wanted}. An admin can raise it."
            )
    return ""
