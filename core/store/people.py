"""Accounts, tokens and the activity list."""

from collections.abc import Sequence
from datetime import datetime

from core.records.base import now
from core.records.people import Activity, Person, Role, Token, TokenKind
from core.store.database import Database, until_edited


@until_edited
def everyone(db: Database) -> Sequence[Person]:
    return db.records(Person, "SELECT id, name, role FROM users ORDER BY id")


def add(db: Database, person: Person, password_hash: str) -> None:
    db.insert("users", [{**person.as_json(), "password_hash": password_hash}])


def password_hash(db: Database, user_id: str) -> str:
    return str(db.value("SELECT password_hash FROM users WHERE id = ?", user_id))


def set_password_hash(db: Database, user_id: str, hashed: str) -> None:
    db.execute("UPDATE users SET password_hash = ? WHERE id = ?", hashed, user_id)


def set_role(db: Database, user_id: str, role: Role) -> None:
    db.execute("UPDATE users SET role = ? WHERE id = ?", role, user_id)


def remove(db: Database, user_id: str) -> None:
    db.execute("DELETE FROM users WHERE id = ?", user_id)


def bearer(db: Database, token_hash: str, kind: TokenKind) -> Person | None:
    """Whom this token stands for, with the role stored now."""
    found = token(db, token_hash)
    if found is None or found.kind != kind:
        return None
    if found.role:
        return Person(name=found.label, role=found.role)
    return next((person for person in everyone(db) if person.id == found.user_id), None)


def token(db: Database, token_hash: str) -> Token | None:
    found = _stored_token(db, token_hash)
    return None if found and found.expires_at and found.expires_at <= now() else found


@until_edited
def _stored_token(db: Database, token_hash: str) -> Token | None:
    return db.record(Token, "SELECT * FROM tokens WHERE hash = ?", token_hash)


def tokens(db: Database, kind: TokenKind) -> list[Token]:
    return db.records(
        Token,
        "SELECT * FROM tokens WHERE kind = ? AND (expires_at IS NULL OR expires_at > ?) ORDER BY created_at",
        kind,
        now(),
    )


def add_token(db: Database, new: Token) -> None:
    with db.transaction():
        db.execute("DELETE FROM tokens WHERE expires_at < ?", now())
        db.insert("tokens", [new])


def revoke(db: Database, token_hash: str) -> None:
    db.execute("DELETE FROM tokens WHERE hash = ?", token_hash)


def revoke_all_of(db: Database, user_id: str) -> None:
    db.execute("DELETE FROM tokens WHERE user_id = ?", user_id)


def revoke_issued_by(db: Database, issuer_id: str) -> None:
    db.execute("DELETE FROM tokens WHERE issuer_id = ?", issuer_id)


def wrong_passwords(db: Database, name: str, since: datetime) -> list[datetime]:
    rows = db.rows("SELECT tried_at FROM wrong_passwords WHERE name = ? AND tried_at > ? ORDER BY 1", name, since)
    return [row["tried_at"] for row in rows]


def note_wrong_password(db: Database, name: str) -> None:
    db.insert("wrong_passwords", [{"name": name, "tried_at": now()}])


def forget_wrong_passwords(db: Database, name: str) -> None:
    db.execute("DELETE FROM wrong_passwords WHERE name = ?", name)


def log(db: Database, who: str, what: str) -> None:
    db.insert("activity", [Activity(happened_at=now(), who=who, what=what)])


def activity(db: Database, most: int) -> list[Activity]:
    return db.records(Activity, "SELECT * FROM activity ORDER BY happened_at DESC LIMIT ?", most)
