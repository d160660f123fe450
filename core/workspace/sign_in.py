"""What someone can do before they are signed in. Each step needs a password or a single-use token."""

import base64
import hashlib
from datetime import timedelta
from functools import cache
from math import ceil

import bcrypt

from core.records.base import Name, Record, new_id, now
from core.records.errors import Forbidden, Invalid, NotFound
from core.records.people import Person, Role, Token
from core.records.text import clean, counted, fold
from core.store import Database, people
from core.workspace.access import Actor, hashed, issue_token
from core.workspace.opened import Workspace

SESSION_LASTS = timedelta(days=30)
OWNER_LINK_LASTS = timedelta(days=7)
SHORTEST_PASSWORD = 8
FREE_TRIES = 4
LONGEST_DELAY = 900
BCRYPT_ROUNDS = 12
_TICKET_LASTS = timedelta(minutes=2)


class _Account(Record):
    name: Name


def has_owner(workspace: Workspace) -> bool:
    return any(person.role == "owner" for person in people.everyone(workspace.db))


def owner_link(workspace: Workspace) -> str | None:
    """A new token for creating the owner, in place of any earlier one. None once there is an owner."""
    with workspace.db.transaction():
        for link in people.tokens(workspace.db, "invite"):
            if link.role == "owner":
                people.revoke(workspace.db, link.hash)
        return None if has_owner(workspace) else issue_token(workspace.db, "invite", OWNER_LINK_LASTS, role="owner")


def link(workspace: Workspace, token: str) -> Token:
    found = people.token(workspace.db, hashed(token))
    if found is None or found.kind not in ("invite", "reset"):
        raise NotFound("This link has been used or has expired. Ask an admin for a new one.")
    return found


def use_link(workspace: Workspace, token: str, name: str, password: str) -> str:
    """Creates the invited account, or sets the new password. Returns a ticket."""
    db = workspace.db
    link(workspace, token)
    password_hash = hash_password(password)
    with db.transaction():
        used = link(workspace, token)
        people.revoke(db, used.hash)
        if used.role:
            user_id = create_account(db, name, used.role, password_hash).id
            people.log(db, name.strip(), f"joined as {used.role}")
        else:
            set_password(db, user_id := used.user_id, password_hash)
            people.log(db, used.label, "set a new password")
        return issue_token(db, "ticket", _TICKET_LASTS, user_id=user_id)


def with_password(workspace: Workspace, name: str, password: str) -> str:
    """Returns a ticket. Wrong passwords are slowed for each name, whether or not it exists."""
    db, key = workspace.db, fold(clean(name))[:80]
    with db.transaction():
        wrong = people.wrong_passwords(db, key, now() - timedelta(days=1))
        if len(wrong) > FREE_TRIES:
            delay = min(5 * 2 ** (len(wrong) - FREE_TRIES - 1), LONGEST_DELAY)
            if (left := ceil(delay - (now() - wrong[-1]).total_seconds())) > 0:
                raise Forbidden(f"Too many wrong passwords. Try again in {counted(left, 'second')}.")
        # Counted before the slow check, so that guesses sent all at once are counted too.
        people.note_wrong_password(db, key)
    person = named(db, name)
    stored = people.password_hash(db, person.id) if person else _nobodys_hash()
    if not bcrypt.checkpw(_digest(password), stored.encode()) or person is None:
        raise Forbidden("Wrong name or password.")
    with db.transaction():
        if people.password_hash(db, person.id) != stored:
            raise Forbidden("Wrong name or password.")
        people.forget_wrong_passwords(db, key)
        return issue_token(db, "ticket", _TICKET_LASTS, user_id=person.id)


def start_session(workspace: Workspace, ticket: str) -> str:
    """Trades a ticket, which the page has seen, for a session token, which only the cookie will hold."""
    db = workspace.db
    with db.transaction():
        if (person := people.bearer(db, hashed(ticket), "ticket")) is None:
            raise Forbidden("This sign-in has expired.")
        people.revoke(db, hashed(ticket))
        return issue_token(db, "session", SESSION_LASTS, user_id=person.id)


def sign_out(actor: Actor) -> None:
    people.revoke(actor.db, hashed(actor.token))


def named(db: Database, name: str) -> Person | None:
    return next((person for person in people.everyone(db) if fold(person.name) == fold(name)), None)


def create_account(db: Database, name: str, role: Role, password_hash: str) -> Person:
    person = Person(id=new_id(), name=_Account.parse({"name": name}).name, role=role)
    with db.transaction():
        if named(db, person.name):
            raise Invalid(fields={"name": "Someone already has this name."})
        if role == "owner" and any(other.role == "owner" for other in people.everyone(db)):
            raise Invalid("This workspace already has an owner.")
        people.add(db, person, password_hash)
    return person


def set_password(db: Database, user_id: str, password_hash: str) -> None:
    """Signs them out everywhere."""
    with db.transaction():
        people.set_password_hash(db, user_id, password_hash)
        people.revoke_all_of(db, user_id)
        for person in people.everyone(db):
            if person.id == user_id:
                people.forget_wrong_passwords(db, fold(person.name))


def hash_password(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise Invalid(fields={"password": f"Use at least {SHORTEST_PASSWORD} characters."})
    return bcrypt.hashpw(_digest(password), bcrypt.gensalt(BCRYPT_ROUNDS)).decode()


def _digest(password: str) -> bytes:
    # bcrypt takes 72 bytes at most, and a passphrase may be longer.
    return base64.b64encode(hashlib.sha256(clean(password).encode()).digest())


@cache
def _nobodys_hash() -> str:
    """Checked for an unknown name, so that the time taken does not show who has an account."""
    return hash_password(new_id())
