"""Plays one attempt at a test, within the allowance, and stores its result."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from core.agents import PreparedAgent, Services, cast_for, play, prepare
from core.records.agent import AgentSpec
from core.records.base import new_id, now
from core.records.chat import parting_point
from core.records.errors import Undecided
from core.records.outcome import Outcome
from core.records.run import Purpose, Result
from core.records.saved import SavedTest
from core.records.test import Test
from core.records.text import fold
from core.runs.allowance import Caps, OutOfMessages
from core.runs.journal import AttemptJournal
from core.runs.plan import basis
from core.runs.session import Session
from core.store.journal import Line


@dataclass(frozen=True)
class Played:
    result: Result
    outcome: Outcome
    lines: Sequence[Line] = ()
    """Its journal, where it is to be replayed."""


@dataclass
class Player:
    """For one version of the agent."""

    session: Session
    services: Services
    caps: Caps
    version: int
    spec: AgentSpec
    _prepared: PreparedAgent | None = None
    _preparing: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def play(self, saved: SavedTest, purpose: Purpose, repeat: int, replaying: Played | None = None) -> Played:
        journal = self.session.journal(f"{saved.id}/{purpose}/{repeat}", replaying.lines if replaying else ())
        async with self.services.throttle.tests:
            try:
                outcome = await self._within_allowance(saved.test, journal, replaying)
            except Undecided as error:
                return self.give_up(saved, purpose, repeat, str(error))
        result = self._result(saved, purpose, repeat, outcome).but(
            attempt=journal.attempt,
            reused_answers=journal.reused_answers,
            used_a_model=journal.went_live or bool(journal.reused_answers),
        )
        if replaying and _repeats(replaying, outcome, journal):
            earlier = replaying.result
            result = result.but(carried_from=earlier.carried_from or earlier.run_id, reply_seconds=None)
            if earlier.overridden:
                result = result.but(verdict=earlier.verdict, overridden=True, reason=earlier.reason)
        return self._store(result, outcome)

    def give_up(self, saved: SavedTest, purpose: Purpose, repeat: int, cause: str) -> Played:
        cast = cast_for(self.spec.settings, saved.test, self.services.connection)
        outcome = Outcome(verdict="error", reason=cause, cast=cast)
        return self._store(self._result(saved, purpose, repeat, outcome), outcome)

    async def _within_allowance(self, test: Test, journal: AttemptJournal, replaying: Played | None) -> Outcome:
        async with self._preparing:
            agent = self._prepared = self._prepared or await prepare(self.spec, self.services)
        try:
            async with self.session.allowance.reserve(self.caps, test.most_replies, self.session.writer) as messages:

                def count_reply() -> None:
                    messages.used += journal.went_live or not journal.reused_answers

                try:
                    outcome = await play(agent, test, journal, count_reply)
                except asyncio.CancelledError:
                    # It will resume from its journal, and count these replies then.
                    if self.session.allowance.shutting_down and not self.spec.settings.runs_elsewhere:
                        messages.used = 0
                    raise
                if replaying and _repeats(replaying, outcome, journal):
                    messages.used = 0
                return outcome
        except OutOfMessages as shortage:
            # Carrying a result over takes no messages, so it is still worth a try.
            journal.live_refusal = str(shortage)
            if replaying and _repeats(replaying, outcome := await play(agent, test, journal), journal):
                return outcome
            raise

    def _result(self, saved: SavedTest, purpose: Purpose, repeat: int, outcome: Outcome) -> Result:
        replies = [message for message in outcome.transcript if message.role == "agent"]
        return Result(
            id=new_id(),
            run_id=self.session.run.id,
            agent_id=self.session.run.subject_id,
            version=self.version,
            test_id=saved.id,
            revision=saved.revision,
            test_name=saved.test.name,
            tags=saved.test.tags,
            repeat=repeat,
            purpose=purpose,
            verdict=outcome.verdict,
            reason=outcome.reason,
            basis=basis(saved, outcome.cast),
            agent_model=outcome.cast.agent,
            attempt="",
            articles=tuple(sorted({p.article or fold(p.title) for reply in replies for p in reply.passages})),
            reply_seconds=fmean(reply.seconds for reply in replies) if replies else None,
            customer_at_fault=bool(outcome.customer_fault),
            finished_at=now(),
        )

    def _store(self, result: Result, outcome: Outcome) -> Played:
        self.session.writer.add("results", {**dict(result), "outcome": outcome})
        return Played(result, outcome)


def _repeats(baseline: Played, outcome: Outcome, journal: AttemptJournal) -> bool:
    """Whether this is only the baseline over again, and so no new evidence."""
    same_chat = parting_point(baseline.outcome.transcript, outcome.transcript) is None
    return same_chat and not journal.went_live and outcome.verdict == baseline.outcome.verdict
