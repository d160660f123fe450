"""The dashboard's time on a large workspace: python -m tests.bench.dashboard FOLDER

FOLDER is filled by `python -m tests.bench.large_workspace FOLDER`, and is copied, not changed.
"""

import asyncio
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from core.api.browser import cookie_name
from core.workspace import Actor, Workspace, agents, people, runs, sign_in
from pages.parts.screens import SCREENS
from tests.bench.throughput import INSTRUCTIONS, workload
from tests.bench.viewer import open_tab
from tests.fakes.provider import FakeProvider
from tests.support import PASSWORD, DashboardProcess, Shop

FOR_VIEWERS = [name for name, screen in SCREENS.items() if screen.role == "viewer" and screen.section != "unlisted"]
CLICKS = [("tests", "Add a test"), ("tests", "Edit"), ("people", "Invite someone"), ("review", "Agree")]


def prepare(home):
    with Workspace.open(home) as workspace:
        actor = Actor.local(workspace)
        people.add(actor, "A viewer", "viewer", PASSWORD)
        tickets = [sign_in.with_password(workspace, name, PASSWORD) for name in ("Owner", "A viewer")]
        cookies = [f"{cookie_name(workspace)}={sign_in.start_session(workspace, ticket)}" for ticket in tickets]
        large = agents.every(actor)[0].id
        result = runs.report(actor, runs.latest_whole(actor, large).id).tests[0].telling.id
        ids = [Shop.create(actor, workload(n), name=f"{n} tests", instructions=INSTRUCTIONS).id for n in (25, 500)]
        return cookies, {"agent": large, "id": result}, ids


async def screens(tab, query):
    for name in SCREENS:
        first, *again = [await tab.open(name, **query) for _ in range(6)]
        print(f"{name:<22} {median(again) * 1000:4.0f} ms ({first * 1000:.0f} ms the first time after a start)")
    for name, label in CLICKS:
        times = []
        for _ in range(5):
            await tab.open(name, **query)
            times.append(await tab.click(label))
        print(f"{label:<22} {median(times) * 1000:4.0f} ms")


async def click_to_last_result(tab, agent_id):
    await tab.open("results", agent=agent_id)
    started = time.perf_counter()
    await tab.click("Run all")
    assert "tests passed" not in tab.text
    await tab.stay(600, until="tests passed")
    return time.perf_counter() - started


async def browse(url, cookie, query, seed):
    rng = random.Random(seed)
    await asyncio.sleep(rng.uniform(0, 10))
    async with open_tab(url, cookie) as tab:
        while True:
            await tab.stay(10 - await tab.open(rng.choice(FOR_VIEWERS), **query))


async def measure(url, cookies, query, small, larger):
    async with open_tab(url, cookies[0]) as tab:
        await screens(tab, query)
        seconds = median([await click_to_last_result(tab, small) for _ in range(3)])
        print(f"25 tests, click to last result: {seconds:.2f} s")
        alone = await click_to_last_result(tab, larger)
        viewers = [asyncio.create_task(browse(url, cookies[1], query, seed)) for seed in range(20)]
        await asyncio.sleep(10)
        watched = await click_to_last_result(tab, larger)
        assert all(viewer.cancel() for viewer in viewers)
        print(f"500 tests: {alone:.1f} s alone, {watched:.1f} s with 20 viewers ({watched / alone - 1:+.0%})")


def main(folder):
    with tempfile.TemporaryDirectory() as scratch, FakeProvider(delay=0.5) as provider:
        home = Path(shutil.copytree(folder, f"{scratch}/home")).resolve()
        cookies, query, ids = prepare(home)
        with DashboardProcess(f"{scratch}/log", REHEARSAL_HOME=str(home), **provider.environment) as server:
            asyncio.run(measure(server.url, cookies, query, *ids))


if __name__ == "__main__":
    main(sys.argv[1])
