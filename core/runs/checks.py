"""Which runs count as a check, after which the edits before them are no longer unchecked."""

from collections.abc import Sequence

from core.agents import cannot_be_checked, missing_models
from core.records.models import Connection
from core.records.run import Result, Run
from core.records.saved import SavedAgent
from core.store import Database, agents, runs, tests


def counts_as_check(db: Database, run: Run, main: Sequence[Result], connection: Connection) -> bool:
    """An outage is no check, but a test that is bound to end in Error must not keep every edit unchecked for good."""
    erring = [result for result in main if result.verdict == "error"]
    if not run.whole or len(erring) == len(main):
        return False
    settings = agents.spec(db, run.subject_id, run.version).settings
    return all(
        missing_models(settings, saved.test, connection) or cannot_be_checked(settings, saved.test)
        for saved in tests.at(db, {result.test_id: result.revision for result in erring})
    )


def last_check(db: Database, newest_first: Sequence[Run]) -> Run | None:
    for run in newest_first:
        if run.whole and (run.complete or (run.tally.judged and runs.findings(db, run.id).is_check)):
            return run
    return None


def unchecked_since(db: Database, agent: SavedAgent) -> int | None:
    """The version of the last check or, until there is one, of the first run of all tests."""
    if agent.checked_version:
        return agent.checked_version
    return next((run.version for run in reversed(runs.recent(db, agent.id)) if run.whole), None)
