import asyncio
import shutil
import subprocess
import sys

import duckdb
import pytest

from core.records.errors import Conflict, Invalid
from core.store import migrate, settings
from core.workspace import Actor, Workspace, backups, jobs
from tests.support import asks, until


@pytest.fixture
def next_format(tmp_path, monkeypatch):
    def add(sql):
        later = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
        (later / "999_later.sql").write_text(sql)
        monkeypatch.setattr(migrate, "MIGRATIONS", later)

    return add


def test_a_migration_backs_up_first_and_an_older_program_refuses_the_result(cli, home, next_format, monkeypatch):
    cli("run", "sample-faq")
    released = migrate.MIGRATIONS
    next_format("ALTER TABLE settings ADD COLUMN later TEXT")
    assert len(cli("history", "sample-faq", "--json").json) == 1
    monkeypatch.setattr(migrate, "MIGRATIONS", released)
    assert "newer Rehearsal" in cli("history", "sample-faq").err
    assert cli("restore", home / "before-format-999.duckdb", "--overwrite").status == 0
    assert len(cli("history", "sample-faq", "--json").json) == 1


def test_a_migration_that_fails_changes_nothing(home, next_format, monkeypatch):
    with Workspace.open(home) as workspace:
        settings.put(workspace.db, "kept", 1)
    released = migrate.MIGRATIONS
    next_format("DELETE FROM settings; SELECT no_such_function()")
    with pytest.raises(duckdb.Error):
        Workspace.open(home)
    monkeypatch.setattr(migrate, "MIGRATIONS", released)
    with Workspace.open(home) as workspace:
        assert settings.get(workspace.db, "kept") == 1


def test_a_backup_made_during_a_run_restores_and_resumes(workspace, shop, connected, tmp_path):
    async def slow(call):
        await asyncio.sleep(60 * (call.last == "slow"))

    connected.on["agent"] = slow
    agent = shop([asks("Quick", must_say="glad"), asks("Slow", "slow", must_say="glad")])
    run, file = agent.start(), tmp_path / "it's a backup.duckdb"
    until(lambda: jobs.get(agent.actor, run.id).tally.passed)
    backups.back_up(Actor.local(workspace), file)
    assert file.stat().st_mode & 0o077 == 0
    with pytest.raises(Conflict, match="in use"):
        backups.restore(workspace.home, file, overwrite=True)
    connected.on.clear()
    backups.restore(tmp_path / "restored", file, overwrite=False)
    with Workspace.open(tmp_path / "restored") as restored:
        actor = Actor.local(restored)
        assert jobs.get(actor, run.id).tally.passed == 1
        assert jobs.wait(actor, jobs.resume(actor, agent.id).id).tally.passed == 2


def test_restore_never_overwrites_unasked_and_keeps_what_it_replaces(cli, home, tmp_path):
    cli("run", "sample-faq")
    assert [cli("backup", tmp_path / "backup").status for _ in range(2)] == [0, 0]
    cli("run", "sample-faq")
    assert "--overwrite" in cli("restore", tmp_path / "backup").err
    assert len(cli("history", "sample-faq", "--json").json) == 2
    assert cli("restore", tmp_path / "backup", "--overwrite").status == 0
    assert len(cli("history", "sample-faq", "--json").json) == 1
    assert len(list(home.glob("before-restore-*.duckdb"))) == 1


@pytest.mark.parametrize("name", ["notes.txt", "table.csv", "empty"])
def test_a_file_that_is_no_backup_is_neither_restored_nor_overwritten(workspace, tmp_path, name):
    (file := tmp_path / name).write_text(written := "" if name == "empty" else "a,b\n1,2")
    with pytest.raises(Invalid, match="not a Rehearsal backup"):
        backups.restore(tmp_path / "new", file, overwrite=True)
    with pytest.raises(Conflict, match="left alone"):
        backups.back_up(Actor.local(workspace), file)
    assert file.read_text() == written


def test_a_damaged_backup_replaces_nothing(cli, tmp_path):
    cli("run", "sample-faq")
    cli("backup", file := tmp_path / "backup")
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 6 // 10])
    assert cli("restore", file, "--overwrite").status == 2
    assert len(cli("history", "sample-faq", "--json").json) == 1


def test_the_workspace_that_a_restore_replaced_comes_back_with_its_last_writes(cli, home, tmp_path):
    cli("backup", tmp_path / "backup")
    killed = "import os; from core.paths import *; from core.workspace import *; from core.store import settings; "
    killed += "settings.put(Workspace.open(workspace_home()).db, 'last', 1); os._exit(0)"
    subprocess.run([sys.executable, "-c", killed], check=True)
    cli("restore", tmp_path / "backup", "--overwrite")
    assert cli("restore", *home.glob("before-restore-*.duckdb"), "--overwrite").status == 0
    with Workspace.open(home) as workspace:
        assert settings.get(workspace.db, "last") == 1
