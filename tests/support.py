"""Short ways to set a scene, through the same operations that people use."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import yaml

from core.records.agent import AgentSpec
from core.records.article import Article
from core.records.run import RunRequest
from core.records.test import Test
from core.workspace import Actor, agents, jobs, runs, tests

PASSWORD = "correct horse battery"
ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "core.cli"]


@dataclass
class Shop:
    actor: Actor
    id: str

    @classmethod
    def create(cls, actor, tests=(), articles=None, **settings):
        written = [{"title": title, "body": body} for title, body in (articles or {}).items()]
        spec = AgentSpec.parse({"settings": {"name": "shop", **settings}, "articles": written})
        shop = cls(actor, agents.create(actor, spec).id)
        shop.add_tests(*tests)
        return shop

    @property
    def agent(self):
        return agents.get(self.actor, self.id)

    def add_tests(self, *fields):
        return tests.save_many(self.actor, self.id, [Test.parse(test) for test in fields])

    def write(self, title, body):
        agents.update_articles(self.actor, self.id, [Article(title=title, body=body)])

    def set(self, **settings):
        opened = self.agent.settings
        agents.save_settings(self.actor, self.id, opened, opened.parse({**dict(opened), **settings}))

    def start(self, **request):
        return runs.start(self.actor, self.id, RunRequest(**request))

    def finish(self, run):
        """The report, once the run has ended."""
        assert jobs.wait(self.actor, run.id, 120).status != "running"
        return runs.report(self.actor, run.id)

    def run(self, **request):
        return self.finish(self.start(**request))


def asks(name, question="Hello", **checks):
    """A test of one exact message."""
    return {"name": name, "first_message": question, **checks}


def write_folder(folder, tests, articles=None, **settings):
    (folder / "knowledge").mkdir(parents=True, exist_ok=True)
    (folder / "agent.yaml").write_text(yaml.safe_dump({"name": "shop", **settings}))
    (folder / "tests.json").write_text(json.dumps(tests))
    for title, body in (articles or {}).items():
        (folder / "knowledge" / f"{title}.md").write_text(f"# {title}\n\n{body}", encoding="utf-8")
    return folder


@dataclass
class Printed:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class DashboardProcess:
    """The real `rehearsal` command, serving the workspace in REHEARSAL_HOME. Use it with `with`."""

    def __init__(self, log, command=COMMAND, cwd=ROOT, **environment):
        self.url = f"http://127.0.0.1:{(port := free_port())}"
        self.log = Path(log)
        with self.log.open("w") as output:
            self.process = subprocess.Popen(
                [*command, "--port", str(port)], stdout=output, stderr=output, cwd=cwd, env=os.environ | environment
            )

    def __enter__(self):
        until(lambda: self.process.poll() is not None or self._answers())
        assert self.process.poll() is None, self.log.read_text()
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)

    @property
    def owner_link(self):
        return re.search(r"http\S+link=\S+", self.log.read_text())[0]

    def _answers(self):
        with socket.socket() as probe:
            listening = probe.connect_ex(("127.0.0.1", int(self.url.rsplit(":", 1)[1]))) == 0
        return listening and "is running at" in self.log.read_text()
