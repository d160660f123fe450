"""What came of each call in a run of a prompt suite. Variants go by their position in the run's plan."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from core.records.outcome import Tally
from core.records.run import Spending
from core.records.suite_run import CaseOutcome, Mixup
from core.store.database import AMONG, Database, among
from core.store.journal import SPENDING
from core.store.runs import TALLY

Slot = tuple[int, str, int]
"""A variant, a case's key, and a repeat."""

_VERDICTS = "(SELECT *, false AS overridden FROM case_results)"
# An attempt is named by its run and then its slot.
_VARIANT_OF_ATTEMPT = "split_part(attempt, '/', 2)::INTEGER"


def filled(db: Database, run_id: str) -> set[Slot]:
    sql = "SELECT list((variant, case_key, repeat)) FROM case_results WHERE run_id = ?"
    return set(db.value(sql, run_id) or ())


def by_case(db: Database, run_id: str) -> dict[int, dict[str, Tally]]:
    sql = f"""SELECT variant, tally, list(case_key) AS keys FROM (
                SELECT variant, case_key, {TALLY} AS tally FROM {_VERDICTS} WHERE run_id = ? GROUP BY ALL
              ) GROUP BY ALL"""
    tallies: dict[int, dict[str, Tally]] = defaultdict(dict)
    for row in db.rows(sql, run_id):
        tallies[row["variant"]].update(dict.fromkeys(row["keys"], Tally.model_validate(row["tally"])))
    return tallies


def outcomes(db: Database, run_id: str, variant: int, keys: Sequence[str]) -> dict[str, list[CaseOutcome]]:
    """For each of these cases, its repeats in order."""
    sql = f"""SELECT case_key, outcome::TEXT AS outcome FROM case_results
              WHERE run_id = ? AND variant = ? AND case_key IN {AMONG} ORDER BY repeat"""
    found: dict[str, list[CaseOutcome]] = {key: [] for key in keys}
    parsed = cache(CaseOutcome.model_validate_json)
    for row in db.rows(sql, run_id, variant, among(keys)):
        found[row["case_key"]].append(parsed(row["outcome"]))
    return found


def confusion(db: Database, run_id: str, variant: int, field: str) -> list[Mixup]:
    """Most frequent first."""
    sql = """SELECT expected, got, count(*) AS times FROM (
               SELECT unnest(labels, recursive := true) FROM case_results
               WHERE run_id = ? AND variant = ? AND verdict != 'error'
             ) WHERE field = ? GROUP BY ALL ORDER BY times DESC, expected, got"""
    return db.records(Mixup, sql, run_id, variant, field)


def commonest_error(db: Database, run_id: str) -> str:
    sql = "SELECT mode(outcome ->> 'reason') FROM case_results WHERE run_id = ? AND verdict = 'error'"
    return db.value(sql, run_id) or ""


def use(db: Database, run_id: str) -> dict[int, tuple[Spending, float]]:
    """For each variant, what its own calls took and their median seconds. The judge's are left out."""
    sql = f"""SELECT {_VARIANT_OF_ATTEMPT} AS variant, median(seconds) AS seconds, {SPENDING}
              FROM journal WHERE run_id = ? AND source = 'prompt' GROUP BY ALL"""
    return {
        row["variant"]: (Spending(**{name: row[name] for name in Spending.model_fields}), row["seconds"])
        for row in db.rows(sql, run_id)
    }


def working_score(db: Database, suite_id: str, basis: str) -> float | None:
    """The accuracy in the latest everyday run that judged every answer on this basis."""
    sql = f"""SELECT unnest({TALLY}) FROM {_VERDICTS}
              WHERE basis = ? AND run_id IN (SELECT id FROM runs WHERE subject_id = ? AND whole AND status = 'finished')
              GROUP BY run_id, variant HAVING bool_and(verdict != 'error') ORDER BY run_id DESC, variant DESC LIMIT 1"""
    tally = db.record(Tally, sql, basis, suite_id)
    return tally.pass_rate if tally else None


def last_tested_models(db: Database, suite_id: str) -> list[str]:
    """Those of the latest run in which anything was judged."""
    sql = """SELECT plan ->> '$.variants[*].model' FROM runs
             WHERE subject_id = ? AND id IN (SELECT run_id FROM case_results WHERE verdict != 'error')
             ORDER BY id DESC LIMIT 1"""
    return list(dict.fromkeys(db.value(sql, suite_id) or ()))


def carry_over(db: Database, from_run: str, to_run: str) -> None:
    """Copies every result but the errors."""
    sql = """INSERT INTO case_results
             SELECT * REPLACE (? AS run_id, coalesce(nullif(carried_from, ''), run_id) AS carried_from)
             FROM case_results WHERE run_id = ? AND verdict != 'error'"""
    db.execute(sql, to_run, from_run)
