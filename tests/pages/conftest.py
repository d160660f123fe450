import pytest

from tests.pages.screen import Screen


@pytest.fixture
def screen(workspace, monkeypatch):
    """`screen(actor, "tests", agent=id)` draws a screen through the app's own gate. None is a signed-out visitor."""
    return lambda actor, name, **query: Screen(workspace, monkeypatch, actor, name, query)
