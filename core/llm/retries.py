"""Bounded retries for one model."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Mapping
from email.utils import parsedate_to_datetime
from typing import Literal, TypeVar

from core.llm.throttle import Throttle
from core.records.errors import Undecided

T = TypeVar("T")
Trouble = Literal["busy", "down", "timeout"]

TRIES: dict[Trouble, int] = {"busy": 7, "down": 6, "timeout": 2}
FIRST_WAIT = 0.5
LONGEST_WAIT = 90.0
"""Seconds that one call waits, in all, while nothing gets through."""
GIVE_UPS_BEFORE_PAUSE = 5
PAUSE = 30.0


class Passing(Exception):
    """A failure that may be gone at the next try."""

    def __init__(self, trouble: Trouble, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.trouble = trouble
        self.retry_after = retry_after


class Retries:
    """After several calls in a row have given up, the rest fail at once, so an outage ends a run quickly."""

    def __init__(self, throttle: Throttle) -> None:
        self._throttle = throttle
        self._successes = 0
        self._give_ups = 0
        self._paused_until = 0.0
        self._last_cause = ""

    async def call(self, send: Callable[[], Awaitable[T]]) -> T:
        tries, waited, successes = 0, 0.0, self._successes
        while True:
            try:
                return await self._send(send)
            except Passing as failure:
                # While other calls get through, a 429 is a queue, not an outage.
                if failure.trouble == "busy" and self._successes > successes:
                    tries, waited, successes = 0, 0.0, self._successes
                wait = max(failure.retry_after, FIRST_WAIT * 2**tries)
                tries, waited = tries + 1, waited + wait
                if tries >= TRIES[failure.trouble] or waited > LONGEST_WAIT:
                    raise self._give_up(str(failure)) from None
                await asyncio.sleep(wait * random.uniform(1, 1.25))

    async def _send(self, send: Callable[[], Awaitable[T]]) -> T:
        async with self._throttle.calls:
            await self._throttle.spread_out()
            sent_at = time.monotonic()
            if sent_at < self._paused_until:
                raise Undecided(self._last_cause)
            try:
                answer = await send()
            except Passing as failure:
                if failure.trouble != "down":
                    self._throttle.overloaded(sent_at)
                raise
            self._successes += 1
            self._give_ups, self._paused_until = 0, 0.0
            self._throttle.succeeded()
            return answer

    def _give_up(self, cause: str) -> Undecided:
        self._give_ups += 1
        self._last_cause = cause
        if self._give_ups >= GIVE_UPS_BEFORE_PAUSE:
            self._paused_until = time.monotonic() + PAUSE
        return Undecided(cause)


def retry_after(headers: Mapping[str, str]) -> float:
    """The seconds that a server asks us to wait; 0 if it does not say."""
    asked = headers.get("retry-after", "")
    try:
        if milliseconds := headers.get("retry-after-ms"):
            return float(milliseconds) / 1000
        return float(asked) if asked[:1].isdigit() else parsedate_to_datetime(asked).timestamp() - time.time()
    except ValueError:
        return 0
