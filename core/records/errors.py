"""Failures whose message is written for the person who will read it."""

from collections.abc import Mapping
from typing import Any


class RehearsalError(Exception):
    """Its message names the cause, and can be shown as it is."""


class Invalid(RehearsalError):
    """Input that was refused. `fields` lets a form put each cause beside its field."""

    def __init__(self, message: str = "", *, fields: Mapping[str, str] | None = None) -> None:
        self.fields = dict(fields or {})
        causes = (f"{field}: {cause}" if field else cause for field, cause in self.fields.items())
        super().__init__(message or "\n".join(causes))


class SignedOut(RehearsalError):
    """The sign-in or token does not, or no longer does, stand for anyone."""


class Forbidden(RehearsalError):
    """The person's role does not allow this."""


class NotFound(RehearsalError):
    """What was asked for does not exist."""


class Conflict(RehearsalError):
    """Doing this would overwrite, or collide with, someone else's work."""


class Overtaken(Conflict):
    """Someone saved first. `theirs` is None if they deleted it; saving again from `theirs` replaces it."""

    def __init__(self, message: str, theirs: Any) -> None:
        super().__init__(message)
        self.theirs = theirs


class Undecided(RehearsalError):
    """This chat cannot be played or judged. Its test ends in Error; the others go on."""


class RunStopped(RehearsalError):
    """No further call can succeed, as with a wrong key. The whole run stops."""
