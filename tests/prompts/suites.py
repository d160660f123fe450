"""Short ways to set up a prompt suite."""

import csv
from dataclasses import dataclass

import yaml

from core.records.suite import Case, Suite
from core.records.suite_run import SuiteRequest
from core.workspace import Actor, jobs, suite_runs, suites

CATEGORIES = ["billing", "technical", "other"]
SETTINGS = {"name": "triage", "versions": {"v1": "Sort the message."}}


def case(text, category="billing", **more):
    return Case.parse({"input": text, "expected": {"category": category}, **more})


def numbered(count, word="Invoice", **more):
    return [case(f"{word} {number}", **more) for number in range(count)]


@dataclass
class Triage:
    actor: Actor
    id: str

    @classmethod
    def create(cls, actor, cases=(), **settings):
        output = {"category": {"type": "choice", "choices": CATEGORIES}}
        suite = Suite.parse({"settings": {**SETTINGS, "output": output, **settings}, "cases": cases})
        return cls(actor, suites.save(actor, None, suite).id)

    @property
    def settings(self):
        return suites.get(self.actor, self.id).settings

    @property
    def working(self):
        return suites.cases(self.actor, self.id).working

    def set(self, **settings):
        suites.save_settings(self.actor, self.id, self.settings, settings)

    def start(self, **request):
        return suite_runs.start(self.actor, self.id, SuiteRequest(**request))

    def finish(self, run):
        assert jobs.wait(self.actor, run.id, 120).status != "running"
        return suite_runs.report(self.actor, run.id)

    def run(self, **request):
        return self.finish(self.start(**request))


def write_suite(folder, rows, header=("input", "category"), **settings):
    folder.mkdir(exist_ok=True)
    written = {**SETTINGS, "output": {"category": CATEGORIES}, **settings}
    (folder / "suite.yaml").write_text(yaml.safe_dump(written, sort_keys=False), encoding="utf-8")
    with (folder / "cases.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return folder
