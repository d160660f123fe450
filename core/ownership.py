"""One process at a time owns a workspace. Others find it here, or wait."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from core.records.errors import RehearsalError


@dataclass(frozen=True)
class Dashboard:
    """How a command on this machine reaches the running dashboard, and proves itself to it."""

    url: str
    token: str


def try_to_own(home: Path) -> BaseFileLock | None:
    lock = FileLock(home / "owner.lock", thread_local=False)
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        return None
    except OSError as error:
        raise RehearsalError(f"The workspace folder {home} cannot be used: {error.strerror}.") from None
    withdraw_dashboard(home)
    return lock


def announce_dashboard(home: Path, dashboard: Dashboard) -> None:
    partial = home / "dashboard.partial"
    with open(partial, "w", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        json.dump(asdict(dashboard), file)
    partial.replace(home / "dashboard.json")


def withdraw_dashboard(home: Path) -> None:
    (home / "dashboard.json").unlink(missing_ok=True)


def running_dashboard(home: Path) -> Dashboard | None:
    try:
        return Dashboard(**json.loads((home / "dashboard.json").read_bytes()))
    except FileNotFoundError:
        return None
