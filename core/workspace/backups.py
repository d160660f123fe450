"""Backing a workspace up, and restoring one."""

from pathlib import Path

from core.ownership import try_to_own
from core.records.base import now
from core.records.errors import Conflict, Invalid
from core.store.database import read_backup
from core.workspace.access import Actor, needs
from core.workspace.opened import DATABASE_FILE


@needs("owner")
def back_up(actor: Actor, file: Path) -> None:
    """A consistent copy, even during a run. It holds password hashes and secrets."""
    if file.resolve().parent == actor.workspace.home.resolve() or file.is_dir() or not file.parent.is_dir():
        raise Invalid(f"A backup cannot be written to {file}. Name a file in a folder outside the workspace.")
    if file.exists():
        try:
            read_backup(file)
        except Invalid:
            raise Conflict(f"{file} exists and is not a backup, so it was left alone. Choose another name.") from None
    actor.db.copy_to(file)
    actor.log("made a backup")


def restore(home: Path, file: Path, *, overwrite: bool) -> Path | None:
    """Returns where the workspace that it replaced was put, if there was one."""
    if (lock := try_to_own(home)) is None:
        raise Conflict("This workspace is in use. Stop the dashboard first.")
    try:
        database, kept = home / DATABASE_FILE, None
        if database.exists() and not overwrite:
            raise Conflict(f"There is a workspace in {home}. Add --overwrite to replace it; a copy is kept.")
        partial = database.with_suffix(".new")
        read_backup(file, copy_to=partial)
        if database.exists():
            kept = database.replace(home / f"before-restore-{now():%Y%m%d-%H%M%S-%f}.duckdb")
        # A log of the old database's last writes must never be applied to the restored one.
        if (log := Path(f"{database}.wal")).exists():
            log.replace(f"{kept or home / 'orphan'}.wal")
        partial.replace(database)
        return kept
    finally:
        lock.release()
