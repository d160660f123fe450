"""Each command and API route, at a usual size and at ten times that: python -m tests.bench.interfaces

The provider answers at once, so the time is Rehearsal's own. Commands are whole processes with no dashboard running.
"""

import csv
import json
import os
import random
import time
from collections import deque
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from faker import Faker

from core.cli.client import OverHttp
from core.ownership import running_dashboard
from tests.bench.throughput import timed, workload
from tests.fakes.provider import FakeProvider
from tests.prompts.suites import CATEGORIES, write_suite
from tests.support import DashboardProcess, write_folder

SIZES = (100, 1000)
"""Tests, cases, questions and chats. There are twice as many articles."""


def write_inputs(size):
    Faker.seed(size)
    words = Faker()
    articles = {f"{words.catch_phrase().replace('/', ' ')} {n}": words.text(1500) for n in range(2 * size)}
    handoff = {"dissatisfaction": True, "scope": "Orders and returns."}
    write_folder(Path("shop"), workload(size), articles, handoff=handoff)
    cases = [(words.sentence(12), random.Random(n).choice(CATEGORIES)) for n in range(size)]
    write_suite(Path("triage"), cases)
    tables = {
        "questions.csv": [("question", "article"), *((body[:80], title) for title, body in [*articles.items()][:size])],
        "messages.csv": [("text", "expected"), *((text, "none") for text, _ in cases)],
    }
    for name, rows in tables.items():
        with Path(name).open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    chats = [{"messages": chat(text), "assertions": [{"text": "Is polite", "met": True}]} for text, _ in cases]
    Path("chats.jsonl").write_text("\n".join(map(json.dumps, chats)))


def chat(text):
    return [{"role": "user", "content": text}, {"role": "assistant", "content": "I am glad to help."}]


def commands():
    def command(line, label=""):
        seconds, megabytes, _ = timed(line.split(), allowed=(0, 1))
        return label or line, f"{seconds:.2f} s {megabytes:4.0f} MB"

    yield command("import shop")
    yield command("import shop", "import shop, unchanged")
    yield command("export shop exported")
    yield command("run shop --json")
    article = min(Path("shop/knowledge").iterdir())
    article.write_text(article.read_text() + " Returns take 14 days.")
    yield command("run shop --changed --junit results.xml --html report.html", "run --changed, with JUnit and HTML")
    yield command("history shop")
    yield command("prompts triage")
    yield command("measure search shop questions.csv")
    yield command("measure handoff shop messages.csv")
    yield command("measure judge chats.jsonl")
    yield command("users list")
    yield command("backup saved")
    yield command("restore saved --overwrite")


def routes(api):
    answers = {}

    def call(label, method, path, body=None, *, wait=False):
        started = time.perf_counter()
        answer = answers[label] = api.call(method, path, body)
        while wait and answer["status"] == "running":
            answer = api.call("GET", f"/runs/{answer['id']}/progress?wait=60")
        return f"API: {label}", f"{time.perf_counter() - started:.2f} s        "

    yield call("list agents", "GET", "/agents")
    yield call("export", "GET", "/agents/shop")
    yield call("import, unchanged", "POST", "/agents", {"folder": answers["export"]})
    edited = {**answers["export"]["spec"]["articles"][0], "body": "Returns take 7 days."}
    yield call("update one article", "PUT", "/agents/shop/articles", {"articles": [edited]})
    yield call("check changes", "POST", "/agents/shop/runs", {"changed": True}, wait=True)
    run = answers["check changes"]["id"]
    yield call("a run with its results", "GET", f"/runs/{run}")
    yield call("its cost", "GET", f"/runs/{run}/cost")
    yield call("its report", "GET", f"/reports/{run}")
    yield call("judge it again", "POST", f"/judge/runs/{run}", wait=True)
    yield call("history", "GET", "/agents/shop/runs")
    yield call("read a suite", "GET", "/suites/triage")
    yield call("estimate a suite", "POST", "/suites/triage/estimate")
    yield call("run a suite", "POST", "/suites/triage/runs", wait=True)
    yield call("a suite's results", "GET", f"/runs/{answers['run a suite']['id']}")
    yield call("post a chat", "POST", "/handoffs/shop/chats", {"messages": chat("Get me a human"), "customer_id": "7"})
    yield call("the inbox", "GET", "/handoffs/shop")
    yield call("a note", "GET", "/notes/shop/7")


def measure(size):
    with TemporaryDirectory() as scratch, FakeProvider() as provider, chdir(scratch):
        os.environ.update(provider.environment, REHEARSAL_HOME=f"{scratch}/home")
        # A command's peak memory starts from that of this process.
        provider.calls = deque(maxlen=0)
        write_inputs(size)
        figures = dict(commands())
        with DashboardProcess("log"):
            return figures | dict(routes(OverHttp(running_dashboard(Path("home")))))


if __name__ == "__main__":
    usual, large = map(measure, SIZES)
    for label in usual:
        print(f"{label:<40}{usual[label]:>18}{large[label]:>20}")
