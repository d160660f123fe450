"""How much is done at once, adapted to what the other side accepts."""

import asyncio
import time
from collections import deque
from collections.abc import Callable

USUAL_START = 64
MOST = 256


class Gate:
    """A semaphore whose size may change."""

    def __init__(self, size: Callable[[], int]) -> None:
        self._size = size
        self._inside = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    async def __aenter__(self) -> None:
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                await self.__aexit__()
            raise

    async def __aexit__(self, *_: object) -> None:
        self._inside -= 1
        self._admit()

    def _admit(self) -> None:
        while self._waiting and self._inside < self._size():
            if not (turn := self._waiting.popleft()).cancelled():
                self._inside += 1
                turn.set_result(None)


class Throttle:
    """One limit that grows slowly while calls succeed, and drops on a 429 or a timeout.

    Whole tests pass through `tests`, so that few chats are half done at any time. Calls pass
    through `calls`, so that a lower limit takes hold without waiting for chats to end.
    """

    def __init__(self, start: int = USUAL_START, most: int = MOST) -> None:
        self._limit = float(min(start, most))
        self._most = most
        self._dropped_at = 0.0
        self._starting = asyncio.Lock()
        # Under a lowered limit, spare tests keep the calls busy while others wait to retry.
        self.tests = Gate(lambda: max(self.limit, min(start, most)))
        self.calls = Gate(lambda: self.limit)

    @property
    def limit(self) -> int:
        return int(self._limit)

    async def spread_out(self) -> None:
        """Lets one call leave before the next is built.

        Otherwise chats move in step, and at every turn each waits while all the others are prepared.
        """
        async with self._starting:
            await asyncio.sleep(0)

    def succeeded(self) -> None:
        self._limit = min(self._limit + 1 / self._limit, self._most)

    def overloaded(self, sent_at: float) -> None:
        # Calls sent before the last drop tell of the old limit, not of this one.
        if sent_at > self._dropped_at:
            self._limit = max(self._limit * 0.75, 1)
            self._dropped_at = time.monotonic()
