"""Results, and how each test compares with its baseline."""

from collections import defaultdict
from collections.abc import Sequence

from core.records.change import Comparison
from core.records.errors import NotFound
from core.records.outcome import Outcome, Tally, Verdict
from core.records.run import Result, Run
from core.store.database import AMONG, Database, among, until_edited
from core.store.runs import TALLY

_RESULTS = "SELECT * EXCLUDE (outcome) FROM results"
_EARLIER = f"agent_id = ? AND run_id < ? AND verdict != 'error' AND basis IN {AMONG}"


def of_run(db: Database, run_id: str) -> list[Result]:
    """Confirmation chats included."""
    return db.records(Result, f"{_RESULTS} WHERE run_id = ? ORDER BY test_id, purpose, repeat", run_id)


def get(db: Database, result_id: str) -> Result:
    if result := db.record(Result, f"{_RESULTS} WHERE id = ?", result_id):
        return result
    raise NotFound("There is no such result. Old runs may have been cleared.")


def latest(db: Database, agent_id: str, test_ids: Sequence[str]) -> dict[str, Result]:
    """By test id, from the last run that played each. Of its repeats a failure comes first, then an error."""
    sql = f"""SELECT first(id ORDER BY run_id DESC, verdict = 'pass', verdict = 'error', repeat) AS id FROM results
              WHERE agent_id = ? AND purpose = 'main' AND basis != '' AND test_id IN {AMONG} GROUP BY test_id"""
    if not (ids := [row["id"] for row in db.rows(sql, agent_id, among(test_ids))]):
        return {}
    found = db.records(Result, f"{_RESULTS} WHERE id BETWEEN ? AND ? AND id IN {AMONG}", min(ids), max(ids), among(ids))
    return {result.test_id: result for result in found}


def outcomes(db: Database, ids: Sequence[str]) -> dict[str, Outcome]:
    """By result id. Those that have been cleared are left out."""
    if not ids:
        return {}
    sql = f"SELECT id, outcome FROM results WHERE id BETWEEN ? AND ? AND id IN {AMONG}"
    return {row["id"]: Outcome.model_validate(row["outcome"]) for row in db.rows(sql, min(ids), max(ids), among(ids))}


def baselines(db: Database, run: Run, bases: Sequence[str]) -> dict[str, list[Result]]:
    """For each test id, its judged results in the last earlier run that judged it on the same basis.

    A carried-over result stands in for the fresh one that it repeats: it has the same chat, and shows
    that the chat still held on a later version.
    """
    latest = f"SELECT (basis, max(run_id)) FROM results WHERE purpose = 'main' AND {_EARLIER} GROUP BY basis"
    ids = db.rows(
        f"SELECT id FROM results WHERE purpose = 'main' AND verdict != 'error' AND (basis, run_id) IN ({latest})",
        run.subject_id,
        run.id,
        among(bases),
    )
    by_test = defaultdict(list)
    if ids:
        sql = f"{_RESULTS} WHERE id IN {AMONG} ORDER BY repeat"
        for result in db.records(Result, sql, among([row["id"] for row in ids])):
            by_test[result.test_id].append(result)
    return by_test


def track_record(db: Database, run: Run, baseline: Result, most: int) -> Tally:
    """The latest fresh results on the baseline's version, since the test last clearly changed."""
    sql = f"""SELECT {TALLY} FROM (
                SELECT verdict, overridden FROM results
                WHERE {_EARLIER} AND version = ? AND agent_model = ? AND carried_from = '' AND purpose != 'old'
                  AND NOT overridden
                  AND run_id >= (SELECT coalesce(max(run_id), '') FROM comparisons
                                 WHERE test_id = ? AND run_id < ? AND change IN ('regressed', 'fixed'))
                ORDER BY id DESC LIMIT ?)"""
    earlier = (run.subject_id, run.id, among([baseline.basis]))
    return Tally.model_validate(
        db.value(sql, *earlier, baseline.version, baseline.agent_model, baseline.test_id, run.id, most)
    )


def set_verdict(db: Database, result_id: str, verdict: Verdict) -> None:
    """A person's verdict. The judge's stays in the outcome."""
    sql = "UPDATE results SET verdict = ?, overridden = (outcome ->> 'verdict') != ? WHERE id = ?"
    db.execute(sql, verdict, verdict, result_id)


def comparisons(db: Database, run_id: str) -> dict[str, Comparison]:
    """By test id."""
    found = db.records(Comparison, "SELECT * FROM comparisons WHERE run_id = ?", run_id)
    return {comparison.test_id: comparison for comparison in found}


@until_edited
def first_failures(db: Database, before_run: str, bases: tuple[str, ...]) -> Sequence[Comparison]:
    """For each test that has failed since it last passed, how it compared when that began. The latest come first."""
    sql = f"""WITH judged AS NOT MATERIALIZED (
                       SELECT test_id, run_id, verdict FROM results
                       WHERE purpose = 'main' AND run_id < ? AND basis IN {AMONG}),
                   passes AS (SELECT test_id, max(run_id) AS last_pass FROM judged WHERE verdict = 'pass' GROUP BY 1),
                   firsts AS (SELECT test_id, min(run_id) AS run_id FROM judged JOIN passes USING (test_id)
                              WHERE verdict = 'fail' AND run_id > last_pass GROUP BY 1)
              SELECT * FROM comparisons SEMI JOIN firsts USING (test_id, run_id) ORDER BY run_id DESC, test_id"""
    return tuple(db.records(Comparison, sql, before_run, among(bases)))


def replace_comparison(db: Database, comparison: Comparison) -> None:
    with db.transaction():
        db.execute("DELETE FROM comparisons WHERE run_id = ? AND test_id = ?", comparison.run_id, comparison.test_id)
        db.insert("comparisons", [comparison])


def coverage(db: Database, agent_id: str, test_ids: Sequence[str]) -> dict[str, list[str]]:
    """For each article key, the ids of the tests whose latest judged chat was given it."""
    sql = f"""SELECT article, list(test_id ORDER BY test_id) AS tests FROM (
                SELECT test_id, unnest(arg_max(articles, id)) AS article FROM results
                WHERE agent_id = ? AND purpose = 'main' AND verdict != 'error' AND basis != ''
                  AND test_id IN {AMONG}
                GROUP BY test_id) GROUP BY article"""
    return {row["article"]: row["tests"] for row in db.rows(sql, agent_id, among(test_ids))}
