"""Results added up over many runs. It is quick enough to need no stored totals."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from core.records.change import Change
from core.records.outcome import Tally
from core.records.run import Spending
from core.records.trend import Cell, ReplyTime, Totals, Trouble
from core.store.database import AMONG, Database, among, until_edited
from core.store.journal import PAID, SPENDING
from core.store.runs import TALLY

_BADNESS = "CASE verdict WHEN 'fail' THEN 2 WHEN 'error' THEN 1 ELSE 0 END"


@dataclass(frozen=True)
class Slice:
    """The results of some runs; of all their tests, unless narrowed."""

    run_ids: Sequence[str]
    test_ids: Sequence[str] | None = None
    bases: Sequence[str] | None = None

    @property
    def where(self) -> str:
        # The range lets the database skip other runs' rows without reading them.
        return " AND ".join(["run_id BETWEEN ? AND ?", *(f"{column} IN {AMONG}" for column in self._lists)])

    @property
    def parameters(self) -> list[str]:
        ends = [min(self.run_ids, default=""), max(self.run_ids, default="")]
        return [*ends, *map(among, self._lists.values())]

    @property
    def _lists(self) -> dict[str, Sequence[str]]:
        lists = {"run_id": self.run_ids, "test_id": self.test_ids, "basis": self.bases}
        return {column: values for column, values in lists.items() if values is not None}


def totals(db: Database, of: Slice) -> dict[str, Totals]:
    """By run id."""
    sql = f"""SELECT run_id, {TALLY} AS tally, count(*) FILTER (repeat = 1) AS tests,
                     count(*) FILTER (carried_from != '') AS carried_over, max(agent_model) AS agent_model,
                     bit_xor(if(repeat = 1, hash(test_id, revision), 0)) AS suite,
                     bit_xor(if(repeat = 1, hash(basis), 0)) AS bases
              FROM results WHERE purpose = 'main' AND {of.where} GROUP BY run_id"""
    return {row.pop("run_id"): Totals.model_validate(row) for row in db.rows(sql, *of.parameters)}


def tests_shared(db: Database, of: Slice, with_run: str) -> dict[str, int]:
    """By run id: how many of its tests that run has too, on the same basis. Runs with none are left out."""
    sql = f"""SELECT run_id, count(*) AS tests FROM results WHERE purpose = 'main' AND repeat = 1 AND {of.where}
              AND basis IN (SELECT basis FROM results WHERE run_id = ?) GROUP BY run_id"""
    return {row["run_id"]: row["tests"] for row in db.rows(sql, *of.parameters, with_run)}


def judged_differently(db: Database, of: Slice) -> set[str]:
    """The runs in which an unedited test had another judge or customer than in the run before."""
    sql = f"""SELECT DISTINCT run_id FROM results WHERE purpose = 'main' AND repeat = 1 AND {of.where}
              QUALIFY basis != lag(basis) OVER (PARTITION BY test_id, revision ORDER BY run_id)"""
    return {row["run_id"] for row in db.rows(sql, *of.parameters)}


def cells(db: Database, of: Slice) -> list[Cell]:
    sql = f"""SELECT run_id, test_id, test_name, revision, max(basis) AS basis, to_json({TALLY})::TEXT AS counts,
                     arg_max(verdict, {_BADNESS}) AS verdict, arg_max(id, {_BADNESS}) AS result_id,
                     bool_and(carried_from != '') AS carried_over, bool_or(used_a_model) AS used_a_model,
                     avg(((verdict = 'pass') != overridden)::INTEGER) FILTER (verdict != 'error') AS rate_as_judged
              FROM results WHERE purpose = 'main' AND {of.where}
              GROUP BY run_id, test_id, test_name, revision ORDER BY test_id, run_id"""
    tally = cache(Tally.model_validate_json)
    return [Cell(tally=tally(row.pop("counts")), **row) for row in db.rows(sql, *of.parameters)]


def tests_worst_first(db: Database, of: Slice) -> dict[str, str]:
    """Their latest names, by test id."""
    sql = f"""SELECT test_id, arg_max(test_name, revision) AS name FROM results
              WHERE purpose = 'main' AND {of.where} GROUP BY test_id
              ORDER BY arg_max({_BADNESS}, (run_id, {_BADNESS})) DESC, sum({_BADNESS}) DESC, test_id"""
    return {row["test_id"]: row["name"] for row in db.rows(sql, *of.parameters)}


def confirmed_changes(db: Database, after_run: str, up_to_run: str) -> dict[str, Change]:
    """By test id, the last break or fix that was confirmed between two runs."""
    sql = """SELECT test_id, arg_max(change, run_id) AS change FROM comparisons
             WHERE run_id > ? AND run_id <= ? AND change IN ('regressed', 'fixed') GROUP BY test_id"""
    return {row["test_id"]: row["change"] for row in db.rows(sql, after_run, up_to_run)}


def flakiest(db: Database, of: Slice, *, may_drift: bool) -> list[Trouble]:
    """Tests that both passed and failed with nothing changed, and their counts on those versions.

    Carried-over results repeat a chat, errors decide nothing, and an override is a difference between a person and the
    judge, so none of them counts. A bot that `may_drift` changes without telling us, so there a result has to turn and
    turn back, or to vary within one run.
    """
    turned_back = """AND min(run_id) FILTER (verdict = 'pass') <= max(run_id) FILTER (verdict = 'fail')
                     AND min(run_id) FILTER (verdict = 'fail') <= max(run_id) FILTER (verdict = 'pass')"""
    sql = f"""WITH mixed AS (
                SELECT test_id, test_name, {TALLY} AS seen, min(finished_at) AS since,
                       max(id) FILTER (verdict = 'fail') AS result_id
                FROM results WHERE carried_from = '' AND verdict != 'error' AND NOT overridden AND {of.where}
                GROUP BY test_id, test_name, revision, basis, version, agent_model
                HAVING min(verdict) != max(verdict) {turned_back if may_drift else ""}
                   AND (test_id, revision) IN (SELECT (id, max(revision)) FROM revisions GROUP BY id))
              SELECT test_id, test_name, min(since) AS since, max(result_id) AS result_id,
                     {{'passed': sum(seen.passed), 'failed': sum(seen.failed)}} AS tally
              FROM mixed GROUP BY test_id, test_name ORDER BY sum(least(seen.passed, seen.failed)) DESC, test_id"""
    return db.records(Trouble, sql, *of.parameters)


def longest_failing(db: Database, of: Slice) -> list[Trouble]:
    """Tests that have only failed since they last passed, the oldest failure first."""
    sql = f"""WITH judged AS NOT MATERIALIZED (SELECT * FROM results WHERE purpose = 'main' AND {of.where}),
                   passes AS (SELECT test_id, max(run_id) AS last_pass FROM judged WHERE verdict = 'pass' GROUP BY 1)
              SELECT test_id, arg_max(test_name, revision) AS test_name, {TALLY} AS tally,
                     min(finished_at) AS since, max(id) AS result_id
              FROM judged LEFT JOIN passes USING (test_id)
              WHERE verdict = 'fail' AND run_id > coalesce(last_pass, '')
              GROUP BY test_id ORDER BY min(run_id), test_id"""
    return db.records(Trouble, sql, *of.parameters)


def reply_times(db: Database, of: Slice) -> dict[str, ReplyTime]:
    """By run id. A replayed answer comes at once, so chats that reused any are left out."""
    sql = f"""SELECT run_id, median(reply_seconds) AS usual, quantile_cont(reply_seconds, 0.9) AS slow
              FROM results WHERE purpose = 'main' AND reply_seconds IS NOT NULL AND reused_answers = 0
                AND {of.where} GROUP BY run_id"""
    return {row.pop("run_id"): ReplyTime.model_validate(row) for row in db.rows(sql, *of.parameters)}


def spending(db: Database, run_ids: Sequence[str]) -> dict[str, list[Spending]]:
    """By run id."""
    of = Slice(run_ids)
    sql = f"SELECT run_id, {SPENDING} FROM journal WHERE {PAID} AND {of.where} GROUP BY ALL"
    by_run = defaultdict(list)
    for row in db.rows(sql, *of.parameters):
        by_run[row.pop("run_id")].append(Spending.model_validate(row))
    return dict(by_run)


class Stamp(NamedTuple):
    setup: str = ""
    """Changes with an agent's version, its tests and its schedule."""
    runs: str = ""
    """Changes with its runs, and with any override."""


def stamp(db: Database, agent_id: str) -> Stamp:
    return stamps(db).get(agent_id, Stamp())


@until_edited
def stamps(db: Database) -> Mapping[str, Stamp]:
    """By agent id."""
    sql = """SELECT id, string_agg(mark, ' ' ORDER BY mark) FILTER (NOT of_runs) AS setup,
                        coalesce(string_agg(mark, ' ' ORDER BY mark) FILTER (of_runs), '') AS runs FROM (
                SELECT id, false AS of_runs, concat(version, '/', checked_version) AS mark FROM agents
                UNION ALL SELECT agent_id, false, count(*)::TEXT FROM revisions GROUP BY 1
                UNION ALL SELECT replace(key, 'schedule/', ''), false, value::TEXT FROM settings
                          WHERE key LIKE 'schedule/%'
                UNION ALL SELECT subject_id, true, bit_xor(hash(id, status, finished_at))::TEXT FROM runs GROUP BY 1
                UNION ALL SELECT agent_id, true, bit_xor(hash(id, verdict))::TEXT FROM results
                          WHERE overridden GROUP BY 1
             ) WHERE id IN (SELECT id FROM agents WHERE NOT deleted) GROUP BY id ORDER BY id"""
    return {row.pop("id"): Stamp(**row) for row in db.rows(sql)}
