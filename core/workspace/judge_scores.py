"""How each judge did in the judge check."""

from datetime import datetime

from core.judge import judge_prompt_version
from core.judge.check import JudgeScore
from core.records.base import Record, digest, now
from core.store import Database, settings


class Checked(Record):
    score: JudgeScore
    prompt: str
    at: datetime


def get(db: Database, endpoint: str, model: str) -> Checked | None:
    """`endpoint` is its identity. A score earned under another judge prompt says nothing about this one."""
    stored = settings.get(db, _key(endpoint, model))
    return Checked.model_validate(stored) if stored and stored["prompt"] == judge_prompt_version() else None


def put(db: Database, endpoint: str, score: JudgeScore) -> None:
    settings.put(db, _key(endpoint, score.model), Checked(score=score, prompt=judge_prompt_version(), at=now()))


def forget(db: Database, endpoint: str, model: str) -> None:
    settings.put(db, _key(endpoint, model), None)


def _key(endpoint: str, model: str) -> str:
    return f"judge_score:{digest([endpoint, model])}"
