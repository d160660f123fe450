"""Small values under a name."""

from typing import Any

from core.store.database import Database


def get(db: Database, key: str) -> Any:
    return db.value("SELECT value FROM settings WHERE key = ?", key)


def put(db: Database, key: str, value: object) -> None:
    """None removes it."""
    with db.transaction():
        db.execute("DELETE FROM settings WHERE key = ?", key)
        if value is not None:
            db.insert("settings", [{"key": key, "value": value}])
