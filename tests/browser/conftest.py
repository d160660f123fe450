from contextlib import ExitStack

import pytest

from tests.browser.driving import chromium, chromium_path, join, new_person
from tests.support import DashboardProcess


@pytest.fixture
def browser():
    if not chromium_path():
        pytest.skip("The browser tests need Chromium or Chrome on the PATH.")
    with chromium() as opened:
        yield opened


@pytest.fixture
def dashboard(browser, tmp_path):
    """`server, page = dashboard(**environment)` starts the real dashboard, and signs its owner up."""
    with ExitStack() as stack:

        def start(**environment):
            server = stack.enter_context(DashboardProcess(tmp_path / "dashboard.log", **environment))
            join(page := new_person(browser), server.owner_link, "Owner")
            return server, page

        yield start
    assert "Traceback" not in (tmp_path / "dashboard.log").read_text()
