"""Accounts, tokens and the activity list."""

from datetime import datetime

from core.records.base import now
from core.records.people import Activity, Person, Role, Token, TokenKind
from core.store.database import Database

_LIVE = "(expires_at IS NULL OR expires_at > ?)"


def everyone(db: Database) -> list[Person]:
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
    return db.record(
        Person,
        f"""SELECT coalesce(users.id, '') AS id, coalesce(users.name, label) AS name,
                   coalesce(users.role, tokens.role) AS role
            FROM tokens LEFT JOIN users ON users.id = user_id WHERE hash = ? AND kind = ? AND {_LIVE}""",
        token_hash,
        kind,
        now(),
    )


def token(db: Database, token_hash: str) -> Token | None:
    return db.record(Token, f"SELECT * FROM tokens WHERE hash = ? AND {_LIVE}", token_hash, now())


def tokens(db: Database, kind: TokenKind) -> list[Token]:
    return db.records(Token, f"SELECT * FROM tokens WHERE kind = ? AND {_LIVE} ORDER BY created_at", kind, now())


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
