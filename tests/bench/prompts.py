"""Measures a large prompt suite against the fake provider. FOLDER holds cases.csv and examples.csv (text, intent).

python -m tests.bench.prompts run FOLDER       3 repeats, killed halfway and resumed; then its result screen
python -m tests.bench.prompts leaks FOLDER     how many copies in a prompt are found, and how many others flagged
"""

import csv
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from core.prompts import leaking_versions
from core.records.suite import Case, SuiteSettings
from core.workspace import Actor, Workspace, sign_in
from core.workspace.access import issue_token
from tests.fakes.provider import FakeProvider
from tests.prompts.suites import SETTINGS, write_suite
from tests.support import COMMAND, PASSWORD, ROOT, until

REPEATS = 3


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return [(row["text"].strip(), row["intent"]) for row in csv.DictReader(file)]


def run(folder):
    cases, luck = rows(folder / "cases.csv"), random.Random(0)
    right, intents = dict(cases), sorted({intent for _, intent in cases})
    with TemporaryDirectory() as scratch, FakeProvider() as provider:
        provider.on["Answer"] = lambda call: {
            "intent": right[call.last] if luck.random() < 0.8 else luck.choice(intents)
        }
        os.environ.update(provider.environment, REHEARSAL_HOME=f"{scratch}/home")
        suite = write_suite(Path(scratch, "suite"), cases, ("text", "intent"), output={"intent": intents})
        started = time.monotonic()
        with subprocess.Popen([*COMMAND, "prompts", suite], cwd=ROOT, stderr=subprocess.DEVNULL) as first:
            until(lambda: len(provider.calls) > len(cases) * REPEATS / 2, 600)
            first.kill()
        resumed = subprocess.run([*COMMAND, "resume", "triage", "--json"], cwd=ROOT, capture_output=True)
        result, cpu = json.loads(resumed.stdout), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        print(f"{result['status']}: {result['summary']}; {result['planned']:,} planned, {len(provider.calls):,} calls")
        print(f"Both commands: {cpu:.1f} s of CPU, {time.monotonic() - started:.1f} s by the clock")
        time_screen(Path(scratch, "home"))


def time_screen(home):
    """Only the drawing: each new AppTest spends longer than that on setting itself up."""
    import app
    from tests.pages.screen import Screen

    draw, seconds = app.main, []

    def timed(workspace):
        started = time.process_time()
        draw(workspace)
        seconds.append(time.process_time() - started)

    # As the dashboard does when it starts.
    app._import_ahead()
    with Workspace.open(home) as workspace, pytest.MonkeyPatch.context() as patch:
        person = sign_in.create_account(workspace.db, "Owner", "owner", sign_in.hash_password(PASSWORD))
        actor = Actor(workspace, issue_token(workspace.db, "session", None, user_id=person.id))
        Screen(workspace, patch, actor, "overview", {})
        patch.setattr(app, "main", timed)
        for _ in range(6):
            assert "What came back" in Screen(workspace, patch, actor, "prompts", {}).text
    print(f"Result screen: {seconds[0]:.2f} s of CPU at first, then {statistics.median(seconds[1:]):.2f} s")


def leaks(folder):
    examples, luck = rows(folder / "examples.csv"), random.Random(0)

    def without_a_letter(text):
        place = luck.randrange(len(text))
        return text[:place] + text[place + 1 :]

    for shown in (luck.sample(examples, 77), examples):
        prompt = "\n".join(f'"{text}" -> {intent}' for text, intent in shown)
        settings = SuiteSettings.parse({**SETTINGS, "output": {"intent": {"type": "text"}}, "versions": {"v1": prompt}})
        for name, texts in {
            "copies in capitals": [text.upper() for text, _ in shown],
            "copies with a typo": [without_a_letter(text) for text, _ in shown],
            "copies with a word added": [f"Hello, {text}" for text, _ in shown],
            "other cases": [text for text, _ in rows(folder / "cases.csv")],
        }.items():
            started, cases = time.process_time(), [Case(input=text) for text in texts]
            found = leaking_versions(settings, ["v1"], cases)
            flagged, cpu = sum(case.key in found for case in cases), time.process_time() - started
            print(f"{len(shown)} examples, {name}: {flagged} of {len(cases)} flagged, {cpu:.2f} s of CPU")


if __name__ == "__main__":
    {"run": run, "leaks": leaks}[sys.argv[1]](Path(sys.argv[2]))
