"""The journal's rows, and what they say about cost."""

from collections import defaultdict
from collections.abc import Sequence

from core.records.journal import Entry, Source
from core.records.run import Spending
from core.store.database import AMONG, Database, among

SPENDING = """source AS role, model, count(*) AS calls, sum(input_tokens) AS input_tokens,
              sum(cached_tokens) AS cached_tokens, sum(output_tokens) AS output_tokens"""
"""Aggregates journal rows into the fields of a `Spending`."""
PAID = "NOT reused AND model != ''"


class Line(Entry):
    run_id: str
    attempt: str
    position: int
    source: Source
    request_hash: str
    reused: bool
    """Copied from an earlier run, and so not paid for in this one."""


def of_run(db: Database, run_id: str) -> dict[str, list[Line]]:
    return _by_attempt(db.records(Line, "SELECT * FROM journal WHERE run_id = ?", run_id))


def of_attempts(db: Database, attempts: Sequence[str]) -> dict[str, list[Line]]:
    # An attempt's name starts with its run's id, so no earlier row can match.
    earliest = min(attempts, default="").partition("/")[0]
    sql = f"SELECT * FROM journal WHERE run_id >= ? AND attempt IN {AMONG}"
    return _by_attempt(db.records(Line, sql, earliest, among(attempts)))


def _by_attempt(lines: list[Line]) -> dict[str, list[Line]]:
    grouped = defaultdict(list)
    for line in lines:
        grouped[line.attempt].append(line)
    return grouped


def spending(db: Database, run_id: str) -> list[Spending]:
    sql = f"SELECT {SPENDING} FROM journal WHERE run_id = ? AND {PAID} GROUP BY ALL ORDER BY ALL"
    return db.records(Spending, sql, run_id)


def messages_used(db: Database, month: str) -> dict[str, int]:
    """By agent id."""
    rows = db.rows("SELECT agent_id, sum(messages) AS used FROM messages_used WHERE month = ? GROUP BY 1", month)
    return {row["agent_id"]: row["used"] for row in rows}
