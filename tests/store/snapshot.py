"""Saves a workspace of today's storage format, and what it shows: python -m tests.store.snapshot NUMBER

Run it once when a new format is released. Earlier snapshots are never made again.
"""

import gzip
import json
import os
import sys
import tempfile
from pathlib import Path

from core.cli.client import InProcess
from core.workspace import Actor, Workspace, backups
from tests import scene
from tests.fakes.provider import FakeProvider

FORMATS = Path(__file__).with_name("formats")
NAME = "Café"


def shown_by(workspace):
    """Everything that the API reads out, and the size of each table."""
    api = InProcess(workspace)
    paths = ["/agents", "/suites", "/users", f"/handoffs/{NAME}", f"/notes/{NAME}/{NAME}"]
    for kind in ("agents", "suites"):
        paths += [f"/{kind}/{NAME}", f"/{kind}/{NAME}/runs"]
        paths += [f"/runs/{run['id']}" for run in api.call("GET", f"/{kind}/{NAME}/runs")]
    tables = [row["name"] for row in workspace.db.rows("SHOW TABLES") if row["name"] != "migrations"]
    rows = {table: workspace.db.value(f"SELECT count(*) FROM {table}") for table in tables}
    return {"rows": rows} | {path: api.call("GET", path) for path in paths}


def main(number):
    with tempfile.TemporaryDirectory() as scratch, FakeProvider() as provider:
        os.environ.update(provider.environment)
        with Workspace.open(Path(scratch, "home")) as workspace:
            scene.fill(actor := Actor.local(workspace), provider, NAME)
            backups.back_up(actor, file := Path(scratch, "backup"))
            shown = shown_by(workspace)
            shown["rows"]["activity"] -= 1  # The backup's own line came after the copy.
        (FORMATS / f"{number}.duckdb.gz").write_bytes(gzip.compress(file.read_bytes()))
        (FORMATS / f"{number}.json").write_text(json.dumps(shown, indent=1) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
