"""One attempt's view of the journal: it resumes after a crash, and replays a baseline."""

from collections.abc import Awaitable, Callable, Sequence

from core.records.base import Json, digest
from core.records.errors import Undecided
from core.records.journal import Entry, Source
from core.store.journal import Line
from core.store.writer import Writer


class AttemptJournal:
    def __init__(
        self, writer: Writer, run_id: str, attempt: str, own: Sequence[Line], baseline: Sequence[Line] = ()
    ) -> None:
        """`own` is what this attempt wrote before an interruption."""
        self.attempt = attempt
        self.reused_answers = 0
        self.went_live = False
        """Whether a model or an outside bot has answered for this attempt, rather than for its baseline."""
        self.live_refusal = ""
        """When set, nothing may be paid for, and this says why."""
        self._writer = writer
        self._run_id = run_id
        self._own = {(line.position, line.request_hash): line for line in own}
        self._baseline = {(line.position, line.request_hash): line for line in baseline}
        self._position = 0

    async def answer(self, source: Source, request: Json, ask: Callable[[], Awaitable[Entry]]) -> Entry:
        self._position += 1
        key = (self._position, digest(request))
        # An outside bot has state of its own, so its replies never stand in for new ones.
        line = None if source == "bot" else self._own.get(key)
        if line is None:
            line = await self._write(source, key, ask)
        self.reused_answers += line.reused
        self.went_live |= source != "tool" and not line.reused
        return line

    async def _write(self, source: Source, key: tuple[int, str], ask: Callable[[], Awaitable[Entry]]) -> Line:
        # Tools always run again: what they look up may be the very thing that changed.
        replayed = None if source in ("tool", "bot") or self.went_live else self._baseline.get(key)
        if replayed is None and self.live_refusal:
            raise Undecided(self.live_refusal)
        place = {"run_id": self._run_id, "attempt": self.attempt, "position": key[0], "request_hash": key[1]}
        line = Line(**{**dict(replayed or await ask()), **place, "source": source, "reused": bool(replayed)})
        self._writer.add("journal", line)
        if not line.reused:
            await self._writer.stored()
        return line
