"""People, and what they may do."""

from datetime import datetime
from typing import Literal, get_args

from core.records.base import Record

Role = Literal["viewer", "editor", "admin", "owner"]
ROLES: tuple[Role, ...] = get_args(Role)
TokenKind = Literal["session", "ticket", "api", "invite", "reset"]


class Person(Record):
    """Whoever is asking: someone signed in, an API token, or the local command line."""

    name: str
    role: Role
    id: str = ""
    """Empty unless they have an account."""

    def can(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


class Token(Record):
    """A sign-in, an API token or a single-use link. Only its hash is stored."""

    hash: str
    kind: TokenKind
    user_id: str = ""
    role: Role | None = None
    label: str = ""
    issuer_id: str = ""
    created_at: datetime
    expires_at: datetime | None = None


class Activity(Record):
    happened_at: datetime
    who: str
    what: str
