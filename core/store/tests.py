"""Tests and their revisions."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from core.records.base import Json, now
from core.records.saved import SavedTest
from core.records.test import Test
from core.store.database import AMONG, Database, among, until_edited


def current(db: Database, agent_id: str) -> list[SavedTest]:
    """In the order in which they were added."""
    return list(_current(db, agent_id))


@until_edited
def _current(db: Database, agent_id: str) -> Sequence[SavedTest]:
    sql = """SELECT id, revision, test, author FROM revisions WHERE agent_id = ?
             QUALIFY revision = max(revision) OVER (PARTITION BY id) AND NOT deleted ORDER BY id"""
    return list(map(_saved, db.rows(sql, agent_id)))


def at(db: Database, revisions: Mapping[str, int]) -> list[SavedTest]:
    """These revisions, by test id, even of tests since deleted."""
    sql = f"SELECT id, revision, test, author FROM revisions WHERE id || '/' || revision IN {AMONG} ORDER BY id"
    return list(map(_saved, db.rows(sql, among([f"{id}/{number}" for id, number in revisions.items()]))))


def add_revisions(db: Database, agent_id: str, tests: Sequence[SavedTest], *, deleted: bool = False) -> None:
    common = {"agent_id": agent_id, "deleted": deleted, "created_at": now()}
    rows = [{**dict(saved), **common, "test": saved.test.model_dump_json(exclude_defaults=True)} for saved in tests]
    db.insert("revisions", rows)


def _saved(row: Json) -> SavedTest:
    return SavedTest.model_validate({**row, "test": _parsed(row["test"])})


@lru_cache(maxsize=10_000)
def _parsed(test: str) -> Test:
    return Test.model_validate_json(test)
