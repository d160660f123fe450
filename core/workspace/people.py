"""Managing people, API tokens and the activity list."""

from datetime import timedelta

from core.records.base import Name, Record
from core.records.errors import Forbidden, Invalid, NotFound
from core.records.people import Activity, Person, Role, Token
from core.store import people
from core.workspace import sign_in
from core.workspace.access import Actor, issue_token, needs

INVITE_LASTS = timedelta(days=7)
RESET_LASTS = timedelta(days=1)


class _Label(Record):
    name: Name


@needs("admin")
def everyone(actor: Actor) -> list[Person]:
    return list(people.everyone(actor.db))


@needs("admin")
def add(actor: Actor, name: str, role: Role, password: str) -> Person:
    if role == "owner":
        actor.require("owner", "add the owner")
    person = sign_in.create_account(actor.db, name, role, sign_in.hash_password(password))
    actor.log(f"added {person.name} as {role}")
    return person


@needs("admin")
def invite(actor: Actor, role: Role) -> str:
    """The token of a single-use link."""
    if role == "owner":
        raise Invalid("There is one owner. Invite them as an admin; the owner can then hand over.")
    actor.log(f"made an invitation for a new {role}")
    return issue_token(actor.db, "invite", INVITE_LASTS, role=role, issuer_id=actor.person.id)


@needs("admin")
def reset_link(actor: Actor, name: str) -> str:
    person = _managed(actor, name)
    actor.log(f"made a password link for {person.name}")
    return issue_token(actor.db, "reset", RESET_LASTS, user_id=person.id, label=person.name, issuer_id=actor.person.id)


@needs("admin")
def reset_password(actor: Actor, name: str, password: str) -> None:
    person, password_hash = _managed(actor, name), sign_in.hash_password(password)
    actor.log(f"set a new password for {person.name}")
    sign_in.set_password(actor.db, person.id, password_hash)


@needs("viewer")
def change_own_password(actor: Actor, current: str, new: str) -> str:
    """Signs them out everywhere, and returns a ticket to sign this browser in again."""
    person, password_hash = actor.person, sign_in.hash_password(new)
    sign_in.with_password(actor.workspace, person.name, current)
    actor.log("set a new password")
    sign_in.set_password(actor.db, person.id, password_hash)
    return sign_in.with_password(actor.workspace, person.name, new)


@needs("admin")
def set_role(actor: Actor, name: str, role: Role) -> None:
    """Making someone the owner makes the present owner an admin."""
    db = actor.db
    with db.transaction():
        person = _managed(actor, name)
        if person.role == role:
            return
        if person.role == "owner":
            raise Invalid("A workspace needs its owner. Make someone else the owner first.")
        actor.log(f"made {person.name} {role}")
        if role == "owner":
            actor.require("owner", "hand the workspace over")
            for other in people.everyone(db):
                if other.role == "owner":
                    people.set_role(db, other.id, "admin")
        people.set_role(db, person.id, role)
        # A link made earlier must not let its holder into the new role.
        for link in people.tokens(db, "reset"):
            if link.user_id == person.id:
                people.revoke(db, link.hash)
        if not person.but(role=role).can("admin"):
            people.revoke_issued_by(db, person.id)


@needs("admin")
def issued_by(actor: Actor, person: Person) -> list[Token]:
    """The API tokens and unused links that stop working once this person is no longer an admin."""
    return [token for token in (*api_tokens(actor), *open_links(actor)) if token.issuer_id == person.id]


@needs("admin")
def remove(actor: Actor, name: str) -> None:
    """Their links and API tokens go with them."""
    db = actor.db
    with db.transaction():
        person = _managed(actor, name)
        if person.role == "owner":
            raise Invalid("The owner cannot be removed. Make someone else the owner first.")
        actor.log(f"removed {person.name}")
        people.remove(db, person.id)
        people.revoke_all_of(db, person.id)
        people.revoke_issued_by(db, person.id)


@needs("admin")
def open_links(actor: Actor) -> list[Token]:
    return [*people.tokens(actor.db, "invite"), *people.tokens(actor.db, "reset")]


@needs("admin")
def api_tokens(actor: Actor) -> list[Token]:
    return people.tokens(actor.db, "api")


@needs("admin")
def create_api_token(actor: Actor, name: str, role: Role) -> str:
    if role == "owner":
        raise Invalid("A token can be a viewer, an editor or an admin.")
    label = _Label.parse({"name": name}).name
    actor.log(f'made the API token "{label}" ({role})')
    return issue_token(actor.db, "api", None, role=role, label=label, issuer_id=actor.person.id)


@needs("admin")
def revoke(actor: Actor, token: Token) -> None:
    actor.log(f'revoked the API token "{token.label}"' if token.kind == "api" else "withdrew a link")
    people.revoke(actor.db, token.hash)


@needs("admin")
def activity(actor: Actor, most: int = 2000) -> list[Activity]:
    return people.activity(actor.db, most)


def _managed(actor: Actor, name: str) -> Person:
    if (person := sign_in.named(actor.db, name)) is None:
        raise NotFound(f'Nobody here is called "{name}".')
    if person.role == "owner" and not actor.person.can("owner"):
        raise Forbidden("Only the owner can change the owner's account.")
    return person
