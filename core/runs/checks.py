"""Which runs count as a check, after which the edits before them are no longer unchecked."""

from collections.abc import Sequence

from core.agents import missing_models
from core.records.models import Connection
from core.records.run import Result, Run
from core.records.saved import SavedAgent
from core.store import Database, agents, results, runs, tests


def counts_as_check(db: Database, run: Run, main: Sequence[Result], connection: Connection) -> bool:
    """An outage is no check, but a test that always ends in Error must not keep every edit unchecked for good."""
    erring = [result for result in main if result.verdict == "error"]
    if not run.whole or len(erring) == len(main):
        return False
    return not erring or _always_err(db, run, erring, connection)


def _always_err(db: Database, run: Run, erring: Sequence[Result], connection: Connection) -> bool:
    if results.baselines(db, run, [result.basis for result in erring]):
        return False
    # A first error may be an outage, unless the test needs a model and has none.
    previous = runs.latest_whole(db, run.subject_id)
    tried_before = {result.basis for result in results.of_run(db, previous.id)} if previous else set()
    first_errors = tests.at(db, {each.test_id: each.revision for each in erring if each.basis not in tried_before})
    settings = agents.spec(db, run.subject_id, run.version).settings
    return all(missing_models(settings, saved.test, connection) for saved in first_errors)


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
