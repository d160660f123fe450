"""A workspace that this process owns: its database and its runner."""

import secrets
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from filelock import BaseFileLock

from core.ownership import try_to_own, withdraw_dashboard
from core.records.limits import Limits
from core.records.run import Run
from core.runs.runner import Runner
from core.store import Database, runs, settings

DATABASE_FILE = "rehearsal.duckdb"


class Workspace:
    def __init__(self, home: Path, lock: BaseFileLock) -> None:
        self.home = home
        self.local_token = secrets.token_urlsafe(32)
        """Stands for a command run on this machine. It lasts as long as this process."""
        with ExitStack() as closing:
            closing.callback(lock.release)
            closing.callback(withdraw_dashboard, home)
            self.db = Database(home / DATABASE_FILE)
            closing.callback(self.db.close)
            runs.mark_interrupted(self.db)
            self.runner = Runner(self.db, self._clear_old_runs)
            closing.callback(self.runner.close)
            self.closing = closing.pop_all()
            """What is stopped with the workspace, last added first."""

    @classmethod
    def open(cls, home: Path) -> Self | None:
        """None while another process owns it."""
        lock = try_to_own(home)
        return cls(home, lock) if lock else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.close()

    @property
    def limits(self) -> Limits:
        return Limits.model_validate(settings.get(self.db, "limits") or {})

    def _clear_old_runs(self, ended: Run) -> None:
        if kept := self.limits.runs_kept:
            # The last whole run stays, however many single tests were run since: it is the agent's state.
            state = runs.latest_whole(self.db, ended.subject_id)
            old = runs.recent(self.db, ended.subject_id, skip=kept)
            runs.delete(self.db, [run.id for run in old if run.id not in (ended.id, state and state.id)])
