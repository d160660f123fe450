"""`users`."""

import sys
from argparse import Namespace
from getpass import getpass

from core.cli.client import connect, step
from core.cli.output import say, say_json
from core.records.base import Json


def list_users(options: Namespace) -> int:
    with connect() as client:
        users = client.call("GET", "/users")
    if options.json:
        say_json(users)
    else:
        say("\n".join(f"{user['role']:<7} {user['name']}" for user in users) or "No accounts yet.")
    return 0


def add(options: Namespace) -> int:
    user = {"name": options.name, "role": options.role, "password": _password()}
    return _change("POST", "/users", user, f"Added {options.name} as {options.role}.")


def set_role(options: Namespace) -> int:
    path = f"/users/{step(options.name)}/role"
    return _change("PUT", path, {"role": options.role}, f"{options.name} is now {options.role}.")


def reset_password(options: Namespace) -> int:
    path = f"/users/{step(options.name)}/password"
    return _change("PUT", path, {"password": _password()}, f"{options.name} has a new password, and is signed out.")


def remove(options: Namespace) -> int:
    return _change("DELETE", f"/users/{step(options.name)}", {}, f"Removed {options.name}.")


def _change(method: str, path: str, body: Json, done: str) -> int:
    with connect() as client:
        client.call(method, path, body)
    say(done)
    return 0


def _password() -> str:
    """Never an argument: other users of the machine can read those."""
    return getpass() if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
