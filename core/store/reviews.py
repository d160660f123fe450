"""Reviews, the random sample, and what other judges made of reviewed chats."""

from core.records.base import Json, new_id
from core.records.outcome import Outcome
from core.records.review import BriefKeeping, JudgeUsed, Review, ReviewedChat
from core.records.run import Result
from core.store.database import Database

RECENT_CHATS = 1000

_CHECKS = """from_json(outcome -> 'checks', '[{"kind": "TEXT", "met": "BOOLEAN"}]')"""
_CAST = "{'model': outcome ->> '$.cast.judge', 'prompt': outcome ->> '$.cast.judge_prompt'}"
# A broken rule fails a chat whatever the judge says, so such a verdict tells nothing about the judge.
_JUDGE = f"if(list_contains({_CHECKS}, {{'kind': 'rule', 'met': false}}), {{'model': '', 'prompt': ''}}, {_CAST})"
_FRESH = "agent_id = $1 AND purpose = 'main' AND carried_from = '' AND verdict != 'error'"
# Whole runs, as the chats that end last in a run are not a fair sample of it.
_RECENT = f"{_FRESH} AND run_id >= $2"
_REVIEWED = "(SELECT result_id FROM reviews)"
# Of each person's last word on a chat, the latest that gives a verdict: "can't tell" undoes nobody else's.
_COUNTING = """(FROM (FROM reviews WHERE {} = $1 QUALIFY id = max(id) OVER (PARTITION BY chat, reviewer))
                QUALIFY row_number() OVER (PARTITION BY chat ORDER BY verdict IS NULL, id DESC) = 1)"""
_LATEST = _COUNTING.format("agent_id")
_BENCHMARK = f"{_LATEST} WHERE judge != '' AND verdict IS NOT NULL"


def add(db: Database, review: Review, played: Result, outcome: Outcome) -> None:
    about = played.model_dump(include={"agent_id", "version", "test_id", "revision"})
    judge = db.value(f"SELECT {_JUDGE} FROM results WHERE id = ?", played.id)["model"]
    kept = {"id": new_id(), "result_id": played.id, "judge": judge, "outcome": outcome}
    db.insert("reviews", [{**dict(review), **about, **kept}])


def set_reason(db: Database, result_id: str, reason: str) -> None:
    """The judge's stays in the outcome."""
    db.execute("UPDATE results SET reason = ? WHERE id = ?", reason, result_id)


def of_chat(db: Database, chat: str) -> list[Review]:
    """The one that counts, then the others, newest first."""
    sql = f"""SELECT {", ".join(Review.model_fields)} FROM reviews WHERE chat = $1
              ORDER BY id NOT IN (SELECT id FROM {_COUNTING.format("chat")}), id DESC"""
    return db.records(Review, sql, chat)


def count(db: Database, agent_id: str) -> int:
    return int(db.value("SELECT count(DISTINCT chat) FROM reviews WHERE agent_id = ?", agent_id))


def played_with(db: Database, result: Result) -> list[Result]:
    """This test's results that stem from the same run as this one, oldest first. Second opinions are left out."""
    played_in = result.carried_from or result.run_id
    sql = """SELECT * EXCLUDE (outcome) FROM results
             WHERE run_id >= $1 AND $1 IN (run_id, carried_from) AND test_id = $2 AND basis = $3 ORDER BY id"""
    return db.records(Result, sql, played_in, result.test_id, result.basis)


def recent_since(db: Database, agent_id: str) -> str:
    """The oldest run whose chats are still served for review. Empty when no chat has a verdict."""
    sql = f"SELECT min(run_id) FROM (SELECT run_id FROM results WHERE {_FRESH} ORDER BY run_id DESC LIMIT $2)"
    return str(db.value(sql, agent_id, RECENT_CHATS) or "")


def current_judge(db: Database, agent_id: str, since: str) -> JudgeUsed:
    sql = f"""SELECT arg_max(judge, id) FROM (SELECT id, {_JUDGE} AS judge FROM results WHERE {_RECENT})
              WHERE judge.model != '' """
    return JudgeUsed.model_validate(db.value(sql, agent_id, since) or {})


def waiting_draw(db: Database, agent_id: str, since: str) -> str | None:
    sql = f"SELECT id FROM results WHERE {_RECENT} AND id IN (FROM draws) AND id NOT IN {_REVIEWED}"
    result_id: str | None = db.value(sql, agent_id, since)
    return result_id


def draw(db: Database, agent_id: str, since: str, judge: JudgeUsed) -> str | None:
    """Draws results, each as likely as any other, until one has no review yet.

    One that was already reviewed joins the sample as it is. Passing it over would hide from the sample exactly
    those mistakes that people had noticed by themselves.
    """
    sql = f"""SELECT id, id IN {_REVIEWED} AS reviewed FROM results
              WHERE {_RECENT} AND id NOT IN (FROM draws) AND {_JUDGE} = $3 ORDER BY random()"""
    shuffled = db.rows(sql, agent_id, since, dict(judge))
    last = next((at for at, row in enumerate(shuffled) if not row["reviewed"]), len(shuffled))
    db.insert("draws", [{"result_id": row["id"]} for row in shuffled[: last + 1]])
    return shuffled[last]["id"] if last < len(shuffled) else None


def doubtful(db: Database, agent_id: str, since: str) -> Json | None:
    """The `id` and `change` of an unreviewed flip or flaky result: at most a pass and a fail for each test."""
    sql = f"""SELECT id, change FROM (
                SELECT id, change FROM results JOIN comparisons USING (run_id, test_id)
                WHERE {_RECENT} AND change IN ('regressed', 'fixed', 'unconfirmed', 'flaky')
                QUALIFY run_id = max(run_id) OVER (PARTITION BY test_id)
                    AND id = min(id) OVER (PARTITION BY run_id, test_id, (verdict = 'pass') != overridden))
              WHERE id NOT IN {_REVIEWED} ORDER BY id DESC LIMIT 1"""
    return next(iter(db.rows(sql, agent_id, since)), None)


def sample(db: Database, agent_id: str, judge: JudgeUsed) -> list[Json]:
    """The `first_verdict` and the reviewer's `verdict` of each chat that was drawn at random."""
    sql = f"SELECT first_verdict, verdict FROM {_LATEST} WHERE {_JUDGE} = $2 AND result_id IN (FROM draws)"
    return db.rows(sql, agent_id, dict(judge))


def brief_keeping_lately(db: Database, agent_id: str, since: str) -> BriefKeeping:
    return _brief_keeping(db, _RECENT, agent_id, since)


def brief_keeping_in(db: Database, run_id: str) -> BriefKeeping:
    return _brief_keeping(db, "run_id = ? AND purpose = 'main'", run_id)


def _brief_keeping(db: Database, condition: str, *parameters: object) -> BriefKeeping:
    judge_answered = f"len(list_filter({_CHECKS}, lambda c: c.kind != 'rule' AND c.met IS NOT NULL)) > 0"
    sql = f"""SELECT count(*) FILTER (customer_at_fault) AS broke, count(*) AS checked FROM results
              WHERE {condition} AND (outcome ->> '$.cast.customer') != '' AND {judge_answered}"""
    return db.records(BriefKeeping, sql, *parameters)[0]


def judge_of(db: Database, run_id: str) -> JudgeUsed | None:
    sql = f"FROM (SELECT unnest({_CAST}) FROM results WHERE run_id = ? AND used_a_model) WHERE model != '' LIMIT 1"
    return db.record(JudgeUsed, sql, run_id)


def benchmark_size(db: Database, agent_id: str) -> int:
    return int(db.value(f"SELECT count(*) FROM {_BENCHMARK}", agent_id))


def benchmark(db: Database, agent_id: str, most: int) -> list[ReviewedChat]:
    """The latest reviews of verdicts that rested on a judge."""
    sql = f"SELECT {', '.join(ReviewedChat.model_fields)} FROM {_BENCHMARK} ORDER BY id DESC LIMIT $2"
    return db.records(ReviewedChat, sql, agent_id, most)


def trials(db: Database, agent_id: str, judge_prompt: str) -> dict[str, dict[str, Json]]:
    """By judge and then by chat, the latest `verdict` and `reason`."""
    sql = """SELECT judge, chat, verdict, reason FROM judge_trials
             WHERE agent_id = ? AND judge_prompt = ? ORDER BY tried_at"""
    by_judge: dict[str, dict[str, Json]] = {}
    for row in db.rows(sql, agent_id, judge_prompt):
        by_judge.setdefault(row["judge"], {})[row["chat"]] = row
    return by_judge
