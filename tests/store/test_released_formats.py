"""What people stored with any release opens whole."""

import gzip
import json

import pytest

from core.store.migrate import MIGRATIONS
from core.workspace import Actor, Workspace, agents, sign_in
from core.workspace.opened import DATABASE_FILE
from pages.parts.screens import SCREENS
from tests.pages.screen import Screen
from tests.store.snapshot import FORMATS, NAME, shown_by
from tests.support import PASSWORD, Shop

# Sentences may be reworded, and prices change. What was stored may not.
NOT_STORED = {"headline", "summary", "change_summary", "steadiness", "findings", "usd"}


def assert_holds(now, then, where=""):
    if isinstance(then, dict):
        for key in then.keys() - NOT_STORED:
            assert_holds(now[key], then[key], f"{where}/{key}")
    elif isinstance(then, list):
        for item_now, item_then in zip(now, then, strict=True):
            assert_holds(item_now, item_then, where)
    else:
        assert now == then, where


@pytest.mark.parametrize("number", range(1, len(list(MIGRATIONS.glob("*.sql"))) + 1))
def test_a_workspace_of_each_format_opens_whole_and_can_be_worked_in(number, home, connected, monkeypatch):
    home.mkdir()
    (home / DATABASE_FILE).write_bytes(gzip.decompress((FORMATS / f"{number}.duckdb.gz").read_bytes()))
    with Workspace.open(home) as workspace:
        assert_holds(shown_by(workspace), json.loads((FORMATS / f"{number}.json").read_text()))
        editor = Actor(workspace, sign_in.start_session(workspace, sign_in.with_password(workspace, NAME, PASSWORD)))
        agent = agents.find(editor, NAME)
        for name, screen in SCREENS.items():
            if screen.section in ("top", "agent") or name == "prompts":
                assert screen.title in Screen(workspace, monkeypatch, editor, name, {"agent": agent.id}).text
        assert Shop(editor, agent.id).run(changed=True).run.complete
