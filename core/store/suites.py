"""Prompt suites, their cases, and their revisions."""

from functools import lru_cache
from itertools import chain, count

from core.records.base import Json, new_id, now
from core.records.errors import NotFound
from core.records.suite import MAX_CASES, Case, SavedSuite, Suite, SuiteSettings
from core.store.database import AMONG, Database, among

_CURRENT = """SELECT id, revision, settings FROM suites WHERE id = coalesce(?, id)
              QUALIFY revision = max(revision) OVER (PARTITION BY id) AND NOT deleted ORDER BY id"""


def current(db: Database) -> list[SavedSuite]:
    """In the order in which they were made."""
    return list(map(_saved, db.rows(_CURRENT, None)))


def get(db: Database, suite_id: str) -> SavedSuite:
    for row in db.rows(_CURRENT, suite_id):
        return _saved(row)
    raise NotFound("There is no such prompt suite. It may have been deleted.")


def last_revision(db: Database, suite_id: str) -> int:
    """Even of a suite since deleted."""
    return int(db.value("SELECT max(revision) FROM suites WHERE id = ?", suite_id))


def version_names(db: Database, suite_id: str) -> list[str]:
    """Every name that a version of its prompt has ever had."""
    sql = "SELECT DISTINCT unnest(json_keys(settings, '$.versions')) AS name FROM suites WHERE id = ?"
    return [row["name"] for row in db.rows(sql, suite_id)]


def at(db: Database, suite_id: str, revision: int) -> Suite:
    """Even of a suite since deleted."""
    settings = db.value("SELECT settings FROM suites WHERE id = ? AND revision = ?", suite_id, revision)
    sql = """SELECT list(content ORDER BY place) FROM cases
             WHERE suite_id = ? AND added_in <= ? AND (removed_in IS NULL OR removed_in > ?)"""
    contents = db.value(sql, suite_id, revision, revision) or []
    return Suite.model_construct(settings=_settings(settings), cases=tuple(map(_case, contents)))


def save(db: Database, saved: SavedSuite | None, suite: Suite, author: str) -> SavedSuite:
    """A new suite, or the next revision of `saved`. Call it in a transaction."""
    new = SavedSuite(
        id=saved.id if saved else new_id(), revision=saved.revision + 1 if saved else 1, settings=suite.settings
    )
    _add_revision(db, new, author, deleted=False)
    live = "suite_id = ? AND removed_in IS NULL"
    held = {row["key"]: row for row in db.rows(f"SELECT key, place, content FROM cases WHERE {live}", new.id)}
    wanted = {case.key: case for case in suite.cases}
    stale = {key for key, row in held.items() if wanted.get(key) != _case(row["content"])}
    sql = f"UPDATE cases SET removed_in = ? WHERE {live} AND key IN {AMONG}"
    db.execute(sql, new.revision, new.id, among(list(stale)))
    # A case whose input was edited takes the place that it left.
    freed = sorted(row["place"] for key, row in held.items() if key not in wanted)
    places = chain(freed, count(max((row["place"] for row in held.values()), default=0) + 1))
    rows = [
        {
            "suite_id": new.id,
            "key": key,
            "place": held[key]["place"] if key in held else next(places),
            "content": case.model_dump_json(exclude_defaults=True),
            "added_in": new.revision,
        }
        for key, case in wanted.items()
        if key in stale or key not in held
    ]
    db.insert("cases", rows)
    return new


def delete(db: Database, saved: SavedSuite, author: str) -> None:
    _add_revision(db, saved.but(revision=saved.revision + 1), author, deleted=True)


def _add_revision(db: Database, saved: SavedSuite, author: str, *, deleted: bool) -> None:
    settings = saved.settings.model_dump_json(exclude_defaults=True)
    row = {**dict(saved), "settings": settings, "deleted": deleted, "author": author, "created_at": now()}
    db.insert("suites", [row])


def _saved(row: Json) -> SavedSuite:
    return SavedSuite.model_validate({**row, "settings": _settings(row["settings"])})


@lru_cache(maxsize=256)
def _settings(written: str) -> SuiteSettings:
    return SuiteSettings.model_validate_json(written)


@lru_cache(maxsize=2 * MAX_CASES)
def _case(written: str) -> Case:
    return Case.model_validate_json(written)
