"""The dashboard's time on a large workspace: python -m tests.bench.dashboard FOLDER [--screens]

FOLDER is filled by `python -m tests.bench.large_workspace FOLDER`, and is copied, not changed.
"""

import asyncio
import os
import random
import re
import shutil
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from statistics import median

from core.api.browser import cookie_name
from core.files import RealChat
from core.files.messages import read_messages
from core.workspace import Actor, Workspace, agents, people, real_chats, runs, sign_in
from pages.parts.screens import SCREENS
from tests.bench.interfaces import chat
from tests.bench.throughput import INSTRUCTIONS, workload
from tests.bench.viewer import open_tab
from tests.fakes.provider import FakeProvider
from tests.prompts.suites import Triage, numbered
from tests.support import PASSWORD, DashboardProcess, Shop

FOR_VIEWERS = [name for name, screen in SCREENS.items() if screen.role == "viewer" and screen.section != "unlisted"]
STARTS_WORK = "Run|Re-run|Check|Confirm|Double-check|Validate|Have the judge|Judge|Compare|Preview|Sign out"
"""Their time is a model's, or they end the visit."""
TYPING = [
    ("tests", {}, "Edit", "Goal", "Save"),
    ("tests", {}, "", "Search", ""),
    ("knowledge", {}, "", "Search", ""),
    ("knowledge", {"article": "Returns for helmets"}, "", "Text", "Save"),
    ("agent", {}, "", "Instructions", "Save"),
    ("knowledge", {}, "What would a question find?", "A customer's question", ""),
]
"""A screen, more of its address, what to press there, the field, and what to press after typing."""
_days = count(1)


def real_chat(number):
    said = read_messages(chat(f"Order {number} is late."))
    return RealChat(id=str(number), transcript=said, customer_id=str(number), extras={"handoff": number % 5 == 0})


def prepare(home):
    with Workspace.open(home) as workspace:
        actor = Actor.local(workspace)
        people.add(actor, "A viewer", "viewer", PASSWORD)
        tickets = [sign_in.with_password(workspace, name, PASSWORD) for name in ("Owner", "A viewer")]
        cookies = [f"{cookie_name(workspace)}={sign_in.start_session(workspace, ticket)}" for ticket in tickets]
        large = agents.every(actor)[0].id
        result = runs.report(actor, runs.latest_whole(actor, large).id).tests[0].telling.id
        Triage.create(actor, numbered(1500)).run(repeat=3)
        real_chats.add(actor, large, [real_chat(number) for number in range(5000)], "api")
        ids = [Shop.create(actor, workload(n), name=f"{n} tests", instructions=INSTRUCTIONS).id for n in (25, 500)]
        return cookies, {"agent": large, "id": result}, ids


async def screens(tab, query):
    """Each screen, each of its tabs, and the first button of each label on that tab."""
    for name in SCREENS:
        first = await tab.open(name, **query)
        await show(f"{name} ({first * 1000:.0f} ms after a start)", lambda name=name: tab.open(name, **query))
        for part in list(tab.tabs) or [None]:

            async def arrive(name=name, part=part):
                await tab.open(name, **query)
                return part and await tab.choose_tab(part)

            if part:
                await show(f"  tab: {part}", arrive)
            if name == "settings":
                continue  # Its buttons call other services.
            await arrive()
            for label in [label for label in tab.buttons if not re.match(STARTS_WORK, label)]:
                await show(f"    {label[:60]}", lambda label=label: click(tab, label), before=arrive)


async def click(tab, label):
    """Some buttons are gone once pressed."""
    return await tab.click(label) if label in tab.buttons else None


async def typing(tab, query):
    for page, more, opener, field, button in TYPING:

        async def fill(page=page, more=more, opener=opener, field=field):
            await tab.open(page, agent=query["agent"], **more)
            await (tab.choose_tab(opener) if opener in tab.tabs else click(tab, opener))
            return await tab.type(field, f"Helmets go back within {next(_days)} days.")

        await show(f"{page}: type in {field}", fill)
        if button:
            await show(f"{page}: {button}", lambda button=button: tab.click(button), before=fill)


async def show(label, act, before=None):
    times = []
    for _ in range(5):
        if before:
            await before()
        times.append(await act())
    timed = list(filter(None, times))
    print(f"{median(timed) * 1000:5.0f} ms  {label}" if timed else f"    gone  {label}", flush=True)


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
        await typing(tab, query)
        if "--screens" in sys.argv:
            return
        seconds = median([await click_to_last_result(tab, small) for _ in range(3)])
        print(f"25 tests, click to last result: {seconds:.2f} s")
        alone = await click_to_last_result(tab, larger)
        viewers = [asyncio.create_task(browse(url, cookies[1], query, seed)) for seed in range(20)]
        await asyncio.sleep(10)
        watched = await click_to_last_result(tab, larger)
        assert all(viewer.cancel() for viewer in viewers)
        print(f"500 tests: {alone:.1f} s alone, {watched:.1f} s with 20 viewers ({watched / alone - 1:+.0%})")


def main(folder):
    with tempfile.TemporaryDirectory() as scratch, FakeProvider() as provider:
        os.environ.update(provider.environment)
        home = Path(shutil.copytree(folder, f"{scratch}/home")).resolve()
        cookies, query, ids = prepare(home)
        provider.delay = 0.5
        with DashboardProcess(f"{scratch}/log", REHEARSAL_HOME=str(home)) as server:
            asyncio.run(measure(server.url, cookies, query, *ids))


if __name__ == "__main__":
    main(sys.argv[1])
