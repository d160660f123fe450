"""Rehearsal installed outside the checkout, as a user would."""

import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.driving import chromium, join, new_person, open_screen, sees
from tests.support import ROOT, DashboardProcess

pytestmark = pytest.mark.install

UV = [found] if (found := os.environ.get("UV") or shutil.which("uv")) else [sys.executable, "-m", "uv"]


def uv(*arguments):
    subprocess.run([*UV, "--quiet", *map(str, arguments)], check=True, cwd=ROOT)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_dashboard_its_theme_and_the_samples_work_from_any_folder(tmp_path, source):
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path)
        [package] = tmp_path.glob("*.whl")
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    uv("pip", "install", "--python", tmp_path / "venv", package)
    command = [str(tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin") / "rehearsal")]
    assert subprocess.run([*command, "run", "sample-faq"], cwd=tmp_path, check=False).returncode == 0
    with DashboardProcess(tmp_path / "log", command, tmp_path) as server, chromium() as browser:
        join(page := new_person(browser), server.owner_link, "Owner")
        sees(page, "100% passed")
        sees(page, "sample-shop")
        open_screen(page, "Tests")
        expect(page.get_by_test_id("stBaseButton-primary")).to_have_css("background-color", "rgb(61, 79, 196)")
        open_screen(page, "Prompts")
        assert "Traceback" not in server.log.read_text()
