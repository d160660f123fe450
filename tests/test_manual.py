"""The manual's commands run, and its links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from core.cli.parser import build_parser
from core.workspace import Actor, Workspace, people
from tests.support import ROOT, DashboardProcess

PAGES = {page: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
EXAMPLES = [block for text in PAGES.values() for block in re.findall(r"```sh\n(.*?)```", text, re.DOTALL)]


def shell(script, folder, **environment):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | environment | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize(
    "example", [example for example in EXAMPLES if "curl" not in example], ids=lambda text: text[:20]
)
def test_a_command_example_runs(example, tmp_path, provider):
    # The fake model sorts messages badly, so a prompt suite runs but fails its pass mark.
    uses_a_model = "rehearsal prompts" in example
    done = shell(example, tmp_path, **(provider.environment if uses_a_model else {}))
    assert done.returncode == uses_a_model, done.stderr


def test_the_webhook_example_runs(tmp_path, home, cli):
    cli("run", "sample-faq")
    with Workspace.open(home) as workspace:
        token = people.create_api_token(Actor.local(workspace), "Webhook", "editor")
    [example] = [example for example in EXAMPLES if "curl" in example]
    with DashboardProcess(tmp_path / "log") as server:
        done = shell(example, tmp_path, REHEARSAL_URL=server.url, REHEARSAL_TOKEN=token)
    assert "1 test broke because of the edit to Returns." in done.stdout, done.stderr


def test_every_option_that_the_manual_names_exists():
    lines = [line for text in PAGES.values() for line in re.findall(r"\brehearsal ([a-z][^`#\n]*--[^`#\n]*)", text)]
    assert len(lines) > 8
    for line in lines:
        written = re.sub(r"[\[\]\\]", "", line).replace(" N", " 1")
        assert build_parser().parse_args(shlex.split(written)).command, line


def test_every_link_leads_to_a_page_and_a_heading():
    def anchors(page):
        return {
            re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"(?m)^#+ (.*)", PAGES[page])
        }

    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / file).resolve() if file else page
            assert target.exists(), (page.name, file)
            assert not anchor or anchor in anchors(target), (page.name, anchor)
