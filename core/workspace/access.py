"""Who is asking, and whether they may."""

import hashlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from functools import wraps
from typing import Concatenate, Literal, ParamSpec, Self, TypeVar

from core.records.base import now
from core.records.errors import Forbidden, SignedOut
from core.records.people import Person, Role, Token, TokenKind
from core.store import Database, people
from core.workspace.opened import Workspace

P = ParamSpec("P")
T = TypeVar("T")

COMMAND_LINE = Person(name="Command line", role="owner")


@dataclass(frozen=True)
class Actor:
    """Holds a token, never a role: the role is looked up for each operation, so changes take effect at once."""

    workspace: Workspace
    token: str = field(repr=False)
    kind: Literal["session", "api"] = "session"
    local_name: str = COMMAND_LINE.name

    @classmethod
    def local(cls, workspace: Workspace, name: str = COMMAND_LINE.name) -> Self:
        """This machine's command line, or Rehearsal acting by itself under `name`."""
        return cls(workspace, workspace.local_token, "api", name)

    @property
    def db(self) -> Database:
        return self.workspace.db

    @property
    def person(self) -> Person:
        if self.kind == "api" and secrets.compare_digest(hashed(self.token), hashed(self.workspace.local_token)):
            return COMMAND_LINE.but(name=self.local_name)
        if person := people.bearer(self.db, hashed(self.token), self.kind):
            return person
        raise SignedOut("You are signed out." if self.kind == "session" else "This token is not valid.")

    def require(self, role: Role, to: str = "do this") -> None:
        if not self.person.can(role):
            raise Forbidden(f"Only an {role} can {to}.")

    def log(self, what: str) -> None:
        """Adds "<name> <what>" to the activity list."""
        people.log(self.db, self.person.name, what)


def needs(role: Role) -> Callable[[Callable[Concatenate[Actor, P], T]], Callable[Concatenate[Actor, P], T]]:
    def guard(operation: Callable[Concatenate[Actor, P], T]) -> Callable[Concatenate[Actor, P], T]:
        @wraps(operation)
        def guarded(actor: Actor, /, *args: P.args, **kwargs: P.kwargs) -> T:
            actor.require(role)
            return operation(actor, *args, **kwargs)

        vars(guarded)["role"] = role
        return guarded

    return guard


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def issue_token(db: Database, kind: TokenKind, lasts: timedelta | None, **details: object) -> str:
    """The token itself is given out once, and never stored."""
    token = secrets.token_urlsafe(32)
    times = {"created_at": now(), "expires_at": lasts and now() + lasts}
    people.add_token(db, Token.model_validate({"hash": hashed(token), "kind": kind, **times, **details}))
    return token
