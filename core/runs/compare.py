"""One test beside its baseline: did it change, is that real, and which edit did it?"""

import asyncio
from dataclasses import dataclass, field

from core.records.admin_only import withdrawn
from core.records.change import Comparison, Edit
from core.records.chat import parting_point
from core.records.errors import RunStopped
from core.records.outcome import Tally
from core.records.run import Result, Run
from core.records.saved import SavedTest
from core.runs.edits import edits_between, that_matter, touching
from core.runs.evidence import MOST_CHATS, Evidence
from core.runs.player import Played, Player
from core.store import agents, results

MOST_SUSPECTS = 20


@dataclass(frozen=True)
class Earlier:
    """The agent as a baseline knew it."""

    player: Player
    edits: list[Edit]


@dataclass
class Comparer:
    current: Player
    as_of: Run
    """Only runs before this one are compared with."""
    _earlier: dict[tuple[int, str], Earlier] = field(default_factory=dict)

    async def compare(
        self, saved: SavedTest, baseline: list[Played], now: list[Played], before: Comparison | None
    ) -> Comparison:
        """From the chats already played. `before` is the baseline's own comparison."""
        new = Tally.of(played.result.verdict for played in now)
        run_id = self.current.session.run.id
        comparison = Comparison(run_id=run_id, test_id=saved.id, change="flaky" if new.mixed else "new", new=new)
        if not baseline:
            return comparison
        old, first = Tally.of(played.result.verdict for played in baseline), baseline[0].result
        comparison = comparison.but(old=old, baseline_id=first.id, baseline_version=first.version)
        # A carried-over chat is no new evidence, so it cannot settle an earlier doubt.
        if before and before.unsteady and all(played.result.carried_from for played in now):
            return before.but(run_id=run_id, replayed=True)
        if not new.judged or not Evidence(old, new).flipped:
            return comparison.but(change="flaky" if new.mixed else "same")
        if not Evidence(_as_judged(baseline), _as_judged(now)).flipped:
            return self._beside_override(comparison, baseline, now)
        return self._concluded(comparison, await self._evidence(baseline, now), baseline, now)

    async def confirm(
        self, saved: SavedTest, baseline: list[Played], now: list[Played], comparison: Comparison, done: list[Result]
    ) -> Comparison:
        """Play it afresh on both versions until the evidence is clear. `done` was played before an interruption."""
        evidence = await self._evidence(baseline, now)
        players = {"old": self._known_to(baseline[0]).player, "new": self.current}
        verdicts = {(result.purpose, result.repeat): result.verdict for result in done}
        while side := evidence.next_side():
            repeat = (evidence.old if side == "old" else evidence.new).total + 1
            try:
                verdict = verdicts.get((side, repeat)) or (await players[side].play(saved, side, repeat)).result.verdict
            except RunStopped:
                # The old version's model may be gone, which must not stop the rest of the check.
                if side == "new":
                    raise
                break
            evidence = evidence.plus(side, verdict)
        return self._concluded(comparison.but(replayed=True), evidence, baseline, now)

    async def _evidence(self, baseline: list[Played], now: list[Played]) -> Evidence:
        session, first = self.current.session, baseline[0]
        old, new = _as_judged(baseline), _as_judged(now)
        outside = self.current.spec.settings.runs_elsewhere
        if _is_certain(baseline, now):
            return Evidence(old, new, certain=True)
        record = await asyncio.to_thread(results.track_record, session.db, self.as_of, first.result, MOST_CHATS)
        earlier = self._known_to(first)
        was, is_now = earlier.player.spec.settings, self.current.spec.settings
        if outside or was.runs_elsewhere or withdrawn(was, is_now) or not earlier.edits:
            # There is no old version to play, so its earlier results stand in for it.
            unchanged = not outside and not earlier.edits
            return Evidence(record if record.judged else old, new, can_replay_old=False, unchanged=unchanged)
        return Evidence(old, new, varies=record.mixed)

    def _beside_override(self, comparison: Comparison, baseline: list[Played], now: list[Played]) -> Comparison:
        """The judge's verdicts agree, so playing again would settle nothing. Only a person's verdict differs."""
        comparison = comparison.but(change="unconfirmed", replayed=True)
        if _unmet(now) <= _unmet(baseline):
            overrides = sum(played.result.overridden for played in baseline)
            comparison = comparison.but(old=comparison.old.but(overrides=overrides))
        elif _is_certain(baseline, now):
            comparison = comparison.but(change="regressed")
        if parting_point(baseline[0].outcome.transcript, now[0].outcome.transcript) is None:
            return comparison
        return self._with_suspects(comparison, baseline, now)

    def _concluded(
        self, comparison: Comparison, evidence: Evidence, baseline: list[Played], now: list[Played]
    ) -> Comparison:
        comparison = comparison.but(change=evidence.change(), old=evidence.old, new=evidence.new)
        return self._with_suspects(comparison, baseline, now)

    def _with_suspects(self, comparison: Comparison, baseline: list[Played], now: list[Played]) -> Comparison:
        passed = next((played for played in baseline if played.result.verdict == "pass"), None)
        failed = next((played for played in now if played.result.verdict == "fail"), None)
        if not passed or not failed or comparison.change not in ("regressed", "unconfirmed"):
            return comparison
        edits, settings = self._known_to(passed).edits, self.current.spec.settings
        touched = touching(edits, settings, passed.outcome.transcript, failed.outcome.transcript)
        # Inside an outside bot, anything else may have changed too.
        has_cause = comparison.change == "regressed" and len(touched) == 1 and not settings.runs_elsewhere
        suspects = tuple((touched or edits)[:MOST_SUSPECTS])
        return comparison.but(baseline_id=passed.result.id, suspects=suspects, has_cause=has_cause)

    def _known_to(self, baseline: Played) -> Earlier:
        version, model = key = baseline.result.version, baseline.result.agent_model
        if key not in self._earlier:
            current, session = self.current, self.current.session
            spec = agents.spec(session.db, session.run.subject_id, version)
            # A new default model is a change too, though it makes no version.
            if model and model != current.services.connection.model_for("agent", spec.settings.model):
                spec = spec.but(settings=spec.settings.but(model=model))
            player = Player(session, current.services, current.caps, version, spec)
            self._earlier[key] = Earlier(player, that_matter(edits_between(spec, current.spec)))
        return self._earlier[key]


def _as_judged(chats: list[Played]) -> Tally:
    """Without overrides, since no confirmation chat has any."""
    return Tally.of(played.outcome.verdict for played in chats)


def _unmet(chats: list[Played]) -> set[str]:
    return {check.label for played in chats for check in played.outcome.checks if check.met is False}


def _is_certain(baseline: list[Played], now: list[Played]) -> bool:
    return not _as_judged(now).mixed and not any(played.result.used_a_model for played in (*baseline, *now))
