"""Runs. Their counts are always read from their results, never stored."""

from collections.abc import Sequence

from pydantic_core import to_json

from core.records.base import Json, Record, now
from core.records.change import Findings
from core.records.errors import NotFound
from core.records.run import Run, Status
from core.store.database import AMONG, Database, among

TALLY = """{'passed': count(*) FILTER (verdict = 'pass'), 'failed': count(*) FILTER (verdict = 'fail'),
            'errors': count(*) FILTER (verdict = 'error'), 'overrides': count(*) FILTER (overridden)}"""
"""Aggregates rows of results into the fields of a `Tally`."""

# What counts in a run's tally, from each table that a job writes its verdicts to.
_VERDICTS = """SELECT run_id, verdict, overridden, carried_from FROM results WHERE purpose = 'main'
               UNION ALL SELECT run_id, verdict, false, carried_from FROM case_results"""


def add(db: Database, run: Run, plan: Record) -> None:
    db.insert("runs", [{**run.as_json(), "plan": plan}])


def get(db: Database, run_id: str) -> Run:
    if found := _counted(db, "id = ?", run_id):
        return found[0]
    raise NotFound("There is no such run. Old runs may have been cleared.")


def recent(db: Database, subject_id: str, most: int | None = None, skip: int = 0) -> list[Run]:
    """Newest first."""
    return _counted(db, "subject_id = ? ORDER BY id DESC LIMIT ? OFFSET ?", subject_id, most, skip)


def latest_whole(db: Database, subject_id: str) -> Run | None:
    sql = "subject_id = ? AND whole AND status = 'finished' ORDER BY id DESC LIMIT 1"
    return next(iter(_counted(db, sql, subject_id)), None)


def count(db: Database, subject_id: str) -> int:
    return int(db.value("SELECT count(*) FROM runs WHERE subject_id = ?", subject_id))


def left_interrupted(db: Database) -> list[Run]:
    """Interrupted runs that no later run has taken the place of."""
    return _counted(db, "status = 'interrupted' AND id IN (SELECT max(id) FROM runs GROUP BY subject_id)")


def _counted(db: Database, condition: str, *parameters: object) -> list[Run]:
    rows = db.rows(f"SELECT * EXCLUDE (plan, findings) FROM runs WHERE {condition}", *parameters)
    if not rows:
        return []
    ids = [row["id"] for row in rows]
    counts = db.rows(
        f"""SELECT run_id, {TALLY} AS tally, count(*) FILTER (carried_from != '') AS carried_over
            FROM ({_VERDICTS}) WHERE run_id BETWEEN ? AND ? GROUP BY run_id""",
        min(ids),
        max(ids),
    )
    by_run = {row.pop("run_id"): row for row in counts}
    return [Run.model_validate({**row, **by_run.get(row["id"], {})}) for row in rows]


def plan(db: Database, run_id: str) -> Json:
    return dict(db.value("SELECT plan FROM runs WHERE id = ?", run_id))


def set_plan(db: Database, run_id: str, new: Record) -> None:
    db.execute("UPDATE runs SET plan = ? WHERE id = ?", to_json(new).decode(), run_id)


def findings(db: Database, run_id: str) -> Findings:
    return Findings.model_validate(db.value("SELECT findings FROM runs WHERE id = ?", run_id) or {})


def set_findings(db: Database, run_id: str, found: Findings) -> None:
    db.execute("UPDATE runs SET findings = ? WHERE id = ?", found.model_dump_json(), run_id)


def set_status(db: Database, run_id: str, status: Status, stop_reason: str = "") -> None:
    finished_at = None if status == "running" else now()
    sql = "UPDATE runs SET status = ?, stop_reason = ?, finished_at = ? WHERE id = ?"
    db.execute(sql, status, stop_reason, finished_at, run_id)


def mark_interrupted(db: Database) -> None:
    """At start-up, nothing can be running."""
    db.execute("UPDATE runs SET status = 'interrupted' WHERE status = 'running'")


def delete(db: Database, run_ids: Sequence[str]) -> None:
    """With their rows in every table that has a `run_id`."""
    with db.transaction():
        for row in db.rows("SELECT table_name FROM duckdb_columns() WHERE column_name = 'run_id'"):
            db.execute(f"DELETE FROM {row['table_name']} WHERE run_id IN {AMONG}", among(run_ids))
        db.execute(f"DELETE FROM runs WHERE id IN {AMONG}", among(run_ids))
