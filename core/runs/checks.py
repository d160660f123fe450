"""Which runs count as a check, after which the edits before them are no longer unchecked."""

from collections.abc import Sequence

from core.records.run import Result, Run
from core.records.saved import SavedAgent
from core.runs.trends import on_the_trend
from core.store import Database, results, runs


def counts_as_check(db: Database, run: Run, main: Sequence[Result]) -> bool:
    """An outage takes verdicts away. A test that never had one must not keep every edit unchecked for good."""
    erring = [result.basis for result in main if result.verdict == "error"]
    return run.whole and len(erring) < len(main) and not (erring and results.baselines(db, run, erring))


def last_check(db: Database, among: Sequence[Run]) -> Run | None:
    for run in reversed(on_the_trend(among)):
        if run.complete or (run.tally.judged and runs.findings(db, run.id).is_check):
            return run
    return None


def unchecked_since(db: Database, agent: SavedAgent) -> int | None:
    """The version of the last check or, until there is one, of the first run of all tests."""
    if agent.checked_version:
        return agent.checked_version
    return next((run.version for run in on_the_trend(runs.recent(db, agent.id))), None)
