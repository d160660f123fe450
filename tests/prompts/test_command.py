import asyncio
import subprocess
from xml.etree import ElementTree

import pytest

from core.workspace import Actor, Workspace, suites
from tests.fakes.provider import failure
from tests.prompts.suites import case, write_suite
from tests.support import COMMAND, ROOT, until

NINE_OF_TEN = [*((f"Invoice {n}", "billing") for n in range(9)), ("Crash", "technical")]


@pytest.mark.parametrize(("mark", "status"), [({}, 1), ({"pass_mark": 0.9}, 0), ({"pass_mark": 0.91}, 1)])
def test_the_exit_status_follows_the_pass_mark(cli, connected, tmp_path, mark, status):
    printed = cli("prompts", write_suite(tmp_path / "s", NINE_OF_TEN, **mark), "--json")
    [variant] = printed.json["variants"]
    assert printed.status == status
    assert {
        "version": "v1",
        "model": "fake-model",
        "accuracy": 0.9,
        "errors": 0,
        "fragile": [],
    }.items() <= variant.items()
    assert "10 cases × 3 repeats × 1 version × 1 model = 30 calls" in printed.err


def test_only_the_last_version_decides(cli, connected, tmp_path):
    connected.on["Answer"] = lambda call: {"category": "billing" if "Good" in call.text else "other"}
    for versions, status in (({"b": "Bad", "a": "Good"}, 0), ({"a": "Good", "b": "Bad"}, 1)):
        assert cli("prompts", write_suite(tmp_path / "s", NINE_OF_TEN[:1], versions=versions)).status == status


def test_errors_never_exit_with_0_and_stay_apart_in_junit(cli, connected, tmp_path):
    connected.on["Answer"] = lambda call: failure(400)(call) if call.last == "Invoice 0" else None
    folder = write_suite(tmp_path / "s", NINE_OF_TEN, pass_mark=0.5)
    printed = cli("prompts", folder, "--junit", tmp_path / "junit.xml")
    assert (printed.status, "24 of 27 judged passed, 3 errors" in printed.out) == (3, True)
    counts = ElementTree.parse(tmp_path / "junit.xml").find("testsuite").attrib
    assert (counts["tests"], counts["failures"], counts["errors"]) == ("10", "1", "1")


def test_nothing_runs_without_a_model(cli):
    printed = cli("prompts", "sample-triage")
    assert (printed.status, "needs a model" in printed.err) == (2, True)


def test_a_refused_key_stops_the_run(cli, connected, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong-0123456789")
    printed = cli("prompts", "sample-triage")
    assert (printed.status, "refused the key" in printed.out) == (2, True)


def test_the_sample_has_two_versions_no_leak_and_held_out_cases(cli, connected):
    run = cli("prompts", "sample-triage", "--json", "--repeat", 1).json
    assert ([len(variant["cases"]) for variant in run["variants"]], run["leaks"]) == ([20, 20], [])
    assert cli("prompts", "sample-triage", "--json", "--holdout").json["planned"] == 18


@pytest.mark.parametrize("options", [[], ["--json"], ["--holdout"], ["--holdout", "--json"]])
def test_no_output_holds_a_held_out_input(cli, connected, tmp_path, options):
    rows = [("Invoice", "billing", ""), ("Secret crash", "other", "yes"), ("Secret in the prompt", "other", "yes")]
    versions = {"v1": 'Sort it. "Secret in the prompt" is other.'}
    folder = write_suite(tmp_path / "s", rows, ("input", "category", "holdout"), versions=versions)
    printed = cli("prompts", folder, *options, "--junit", tmp_path / "junit.xml")
    assert printed.status == ("--holdout" in options)
    assert "Secret" not in printed.out + printed.err + (tmp_path / "junit.xml").read_text()


def test_a_stale_folder_does_not_undo_edits_and_never_deletes_cases(cli, connected, home, tmp_path):
    folder = write_suite(tmp_path / "s", NINE_OF_TEN[:2])
    assert cli("import", folder).status == 0
    assert "no change" in cli("import", folder).err
    with Workspace.open(home) as workspace:
        suite_id = suites.every(actor := Actor.local(workspace))[0].id
        suites.save_cases(actor, suite_id, [case("Invoice 0", "other"), case("Only here")])
        suites.add_version(actor, suite_id, "A better prompt.")
    refused = cli("prompts", folder)
    assert (refused.status, connected.calls) == (2, [])
    assert 'the case "Invoice 0" and the version "v2"' in refused.err
    assert "Versions removed: v2" in cli("import", folder, "--overwrite").err
    assert [cli("prompts", named, "--json").json["passed"] for named in (folder, "triage")] == [6, 9]


def test_a_killed_run_resumes_without_paying_twice(cli, connected, tmp_path):
    connected.on["Answer"] = lambda call: asyncio.sleep(60) if len(connected.calls) > 12 else None
    folder = write_suite(tmp_path / "s", NINE_OF_TEN, pass_mark=0.9)
    with subprocess.Popen([*COMMAND, "prompts", folder, "--concurrency", "2"], cwd=ROOT) as process:
        until(lambda: len(connected.calls) == 14)
        process.kill()
    connected.on.clear()
    resumed = cli("resume", "triage", "--json")
    assert (resumed.status, resumed.json["variants"][0]["passed"], len(connected.calls)) == (0, 27, 32)
