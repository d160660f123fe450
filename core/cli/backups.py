"""`backup` and `restore`."""

import os
from argparse import Namespace

from core.cli.client import connect
from core.cli.output import say
from core.paths import workspace_home
from core.records.errors import Invalid
from core.workspace import backups


def backup(options: Namespace) -> int:
    _refuse_if_remote()
    with connect() as client:
        client.call("POST", "/backups", {"file": options.file.resolve()})
    say(f"Backed up to {options.file}. It holds the workspace's secrets, so keep it private.")
    return 0


def restore(options: Namespace) -> int:
    _refuse_if_remote()
    kept = backups.restore(workspace_home(), options.file, overwrite=options.overwrite)
    say(f"Restored {options.file}." + (f" The workspace that it replaced is kept as {kept}." if kept else ""))
    return 0


def _refuse_if_remote() -> None:
    if os.environ.get("REHEARSAL_URL"):
        raise Invalid("Backups are made and restored on the workspace's own machine. Unset REHEARSAL_URL.")
