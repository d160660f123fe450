import io
import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.fakes.provider import FakeProvider, failure
from tests.support import COMMAND, PASSWORD, DashboardProcess, asks, write_folder


@pytest.fixture
def folder(tmp_path):
    return lambda tests, articles=None, **settings: write_folder(tmp_path / "shop", tests, articles, **settings)


def test_the_sample_passes_with_no_model(cli):
    printed = cli("run", "sample-faq")
    assert printed.status == 0
    assert "100% passed" in printed.out


def test_a_run_as_json_has_the_documented_shape(cli, folder):
    shop = folder([asks("Return window", "returns", must_say="30 days")], {"Returns": "30 days"}, kind="faq")
    cli("run", shop)
    (shop / "knowledge/Returns.md").write_text("# Returns\n14 days")
    printed = cli("run", shop, "--changed", "--json")
    run, [result] = printed.json, printed.json["results"]
    assert printed.status == 1
    assert {"status": "finished", "passed": 0, "failed": 1, "errors": 0, "pass_rate": 0}.items() <= run.items()
    expected = {"test": "Return window", "repeat": 1, "verdict": "fail", "reason": 'Never said "30 days".'}
    expected |= {"change": "regressed", "suspects": ["Returns"], "carried_over": False, "handoff": None}
    assert expected.items() <= result.items()
    assert [(each["role"], each["text"]) for each in result["transcript"]] == [
        ("customer", "returns"),
        ("agent", "14 days"),
    ]
    history = cli("history", "shop", "--json").json
    assert [(each["pass_rate"], "results" in each) for each in history] == [(0, False), (1, False)]


def test_half_passed_is_half_in_every_output_and_junit_keeps_errors_apart(cli, folder, connected, tmp_path):
    connected.on["agent"] = lambda call: failure(400)(call) if call.last == "error" else "glad \x1b[2J"
    shop = folder([asks(f"T{n}", must_say="glad" if n % 2 else "sad") for n in range(6)])
    assert "50% passed, 3 of 6" in cli("run", shop, "--html", tmp_path / "report.html").out
    assert "50% passed, 3 of 6" in (tmp_path / "report.html").read_text()
    assert "50% passed, 3 of 6" in cli("history", "shop").out
    shop = folder(
        [asks("Fails", must_say="sad"), asks("Errs", "error", must_say="glad"), asks("Passes", must_say="glad")]
    )
    assert cli("run", shop, "--junit", tmp_path / "out/junit.xml").status == 1
    suite = ElementTree.parse(tmp_path / "out/junit.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]


def test_errors_without_a_failure_exit_3(cli, folder, connected):
    connected.on["agent"] = lambda call: None if call.last == "0" else failure(400)(call)
    printed = cli("run", folder([asks(f"T{n}", str(n), must_say="glad") for n in range(10)]))
    assert (printed.status, printed.out.splitlines()[-1]) == (3, "Incomplete: 1 of 1 judged passed, 9 errors.")


def test_a_wrong_key_is_one_plain_message(cli, folder, connected, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong-wrong")
    printed = cli("run", folder([asks(f"T{n}", must_say="glad") for n in range(10)]))
    assert (printed.status, printed.out.count("refused the key")) == (2, 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "nobody"], 'no agent called "nobody"'),
        (["run", "./nowhere"], "nowhere"),
        (["run", "sample-faq", "--test", "Nothing"], 'no test called "Nothing"'),
        (["run", "sample-faq", "--repeat", "11"], "10"),
        (["run", "sample-shop"], "needs a model"),
        (["resume", "sample-faq"], "no interrupted run"),
    ],
)
def test_when_nothing_runs_the_cause_is_named(cli, arguments, cause):
    printed = cli(*arguments, "--json")
    assert (printed.status, printed.out, cause in printed.err) == (2, "", True), printed.err


def test_export_then_import_changes_nothing(cli, tmp_path):
    assert cli("export", "sample-shop", tmp_path / "out").status == 0
    assert "no change to the agent, 0 tests" in cli("import", tmp_path / "out").err


def test_users_are_managed_from_the_command_line(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{PASSWORD}\n" * 3))
    for arguments in (
        ["add", "Boss", "--role", "owner"],
        ["add", "Temp"],
        ["set-role", "Temp", "editor"],
        ["reset-password", "Temp"],
    ):
        assert cli("users", *arguments).status == 0
    assert cli("users", "list", "--json").json == [
        {"name": "Boss", "role": "owner"},
        {"name": "Temp", "role": "editor"},
    ]
    assert [cli("users", "remove", name).status for name in ("Temp", "Boss")] == [0, 2]


def test_commands_work_through_a_running_dashboard(cli, folder, connected, monkeypatch, tmp_path, home):
    shop = folder([asks("Hi", success_criteria="Is polite")])
    with DashboardProcess(tmp_path / "log") as dashboard:
        assert (home / "dashboard.json").stat().st_mode & 0o077 == 0
        monkeypatch.setenv("REHEARSAL_JUDGE_MODEL", "other-model")
        assert cli("run", shop, "--json").json["results"][0]["models"]["judge"] == "other-model"
        with FakeProvider() as another, monkeypatch.context() as elsewhere:
            elsewhere.setenv("OPENAI_BASE_URL", another.url)
            printed = cli("run", shop)
            assert (printed.status, "uses another one" in printed.err, another.calls) == (2, True, [])
        assert "already running" in cli().err
        with monkeypatch.context() as remote:
            remote.setenv("REHEARSAL_URL", dashboard.url)
            assert "not valid" in cli("history", "shop").err
            remote.setenv("REHEARSAL_TOKEN", json.loads((home / "dashboard.json").read_text())["token"])
            assert len(cli("history", "shop", "--json").json) == 1
        monkeypatch.setenv("REHEARSAL_HOME", str(tmp_path / "another"))
        assert "it is in use" in cli("--port", dashboard.url.rpartition(":")[2]).err
    assert not (home / "dashboard.json").exists()


def test_two_commands_started_at_once_take_turns():
    both = [
        subprocess.Popen([*COMMAND, "run", "sample-faq"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        for _ in range(2)
    ]
    assert [process.wait(120) for process in both] == [0, 0]
    assert len(json.loads(subprocess.check_output([*COMMAND, "history", "sample-faq", "--json"]))) == 2


def test_a_run_says_as_it_starts_the_most_that_it_may_use(cli, folder, connected):
    connected.delay = 1
    printed = cli("run", folder([asks("Hello", must_say="glad")], model="gpt-4o"), "--repeat", 10, "--json")
    assert "A run uses at most 10 messages. Estimated cost: $0.01." in printed.err
    assert printed.json["passed"] == 10


def test_a_plain_run_loads_no_library_that_it_does_not_use(folder, connected, home):
    script = "import sys; from core.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "run", folder([asks("Hello", must_say="glad")])]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "100% passed" in printed
    assert {"streamlit", "numpy", "pandas", "rapidfuzz", "openpyxl", "jinja2", "faker"}.isdisjoint(printed.split())
