"""Killed processes and a full disk."""

import asyncio
import random
import signal
import subprocess
import time
from collections import Counter

import pytest
from aiohttp import web

from core.workspace import Actor, Workspace, agents, tests
from tests.fakes.server import LoopbackServer
from tests.support import COMMAND, DashboardProcess, asks, until, write_folder

resource = pytest.importorskip("resource")

SUITE = [
    {**asks(f"T{n}", f"ORD-{n}"), "goal": f"Refund ORD-{n}", "success_criteria": "Is polite", "max_turns": 4}
    for n in range(12)
]


def launch(*arguments, **options):
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def kill(process, when, how=signal.SIGKILL):
    until(when)
    process.send_signal(how)
    process.communicate()


def test_a_run_killed_at_random_moments_repeats_only_calls_in_flight(cli, connected, tmp_path):
    connected.delay, rng = 0.05, random.Random(1)
    folder = write_folder(tmp_path / "shop", SUITE)
    for command in (["run", folder, "--concurrency", 3], ["resume", "shop"], ["resume", "shop"]):
        moment = len(connected.calls) + rng.randint(5, 25)
        kill(launch(*command), lambda moment=moment: len(connected.calls) >= moment)
    assert cli("history", "shop", "--json").json[0]["status"] == "interrupted"
    run = cli("resume", "shop", "--json").json
    assert (run["status"], run["passed"]) == ("finished", 12)
    assert Counter(result["test"] for result in run["results"]) == Counter(test["name"] for test in SUITE)
    assert 12 * 8 <= len(connected.calls) <= 12 * 8 + 3 * 3


def test_the_dashboard_resumes_a_run_by_itself(cli, connected, tmp_path):
    connected.delay = 0.05
    kill(launch("run", write_folder(tmp_path / "shop", SUITE), "--concurrency", 3), lambda: len(connected.calls) > 10)
    with DashboardProcess(tmp_path / "log"):
        until(lambda: cli("history", "shop", "--json").json[0]["status"] == "finished")
        assert [run["passed"] for run in cli("history", "shop", "--json").json] == [12]


def test_an_outside_bots_unfinished_chat_starts_again_under_a_new_id(cli, tmp_path):
    heard = []

    async def bot(request):
        heard.append(await request.json())
        await asyncio.sleep(60 * (len(heard) == 2))
        return web.json_response({"answer": "Hello"})

    with LoopbackServer(bot) as server:
        body = {"id": "{conversation_id}", "text": "{message}"}
        endpoint = {"url": server.address, "body": body, "reply": "answer", "test_instance": True}
        folder = write_folder(
            tmp_path / "shop",
            [{"name": "T", "script": "One\nTwo", "must_say": "hello"}],
            kind="http",
            endpoint=endpoint,
        )
        kill(launch("run", folder), lambda: len(heard) == 2)
        assert cli("resume", "shop").status == 0
    assert [message["text"] for message in heard] == ["One", "Two", "One", "Two"]
    assert heard[0]["id"] != heard[2]["id"] == heard[3]["id"]


def test_ctrl_c_cancels_and_exits_3(cli, connected, tmp_path):
    connected.delay = 60
    process = launch(
        "run", write_folder(tmp_path / "shop", SUITE), preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    kill(process, lambda: len(connected.calls) == 12, signal.SIGINT)
    assert (process.returncode, cli("history", "shop", "--json").json[0]["status"]) == (3, "cancelled")


def test_an_import_killed_at_any_moment_is_whole_or_absent(home, tmp_path):
    rng = random.Random(2)
    for round_ in range(5):
        suite = [asks(f"T{n}", must_say=f"v{round_}") for n in range(300)]
        folder = write_folder(tmp_path / "shop", suite, {f"A{n}": f"v{round_}" for n in range(300)})
        (home / "owner.lock").unlink(missing_ok=True)
        process = launch("import", folder)
        until(lambda process=process: (home / "owner.lock").exists() or process.poll() is not None)
        time.sleep(rng.uniform(0.1, 0.9))
        kill(process, lambda: True)
        with Workspace.open(home) as workspace:
            if agent := agents.find(actor := Actor.local(workspace), "shop"):
                held = [article.body for article in agents.spec(actor, agent.id).articles]
                held += [saved.test.must_say[0] for saved in tests.every(actor, agent.id)]
                assert (len(held), len(set(held))) == (600, 1)
            assert process.returncode != 0 or held[0] == f"v{round_}"


def test_a_full_disk_stops_the_run_clearly_and_it_resumes_once_there_is_room(cli, connected, tmp_path):
    rng = random.Random(3)
    connected.on["agent"] = lambda call: rng.randbytes(20_000).hex()
    cli("import", write_folder(tmp_path / "shop", SUITE))
    process = launch("run", "shop", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000)))
    out, err = process.communicate(timeout=120)
    assert process.returncode in (2, 3)
    assert "Is the disk full?" in out + err
    assert "Traceback" not in err
    assert cli("resume", "shop", "--json").json["passed"] == 12
