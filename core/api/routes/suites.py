"""Prompt suites and their runs. A run's result, progress, cost and cancelling are under /runs."""

from core.api.routing import Call, route
from core.api.shapes import run_summary
from core.records.base import Record
from core.records.suite import Suite
from core.records.suite_run import SuiteRequest
from core.runs.estimate import price
from core.workspace import jobs, suite_runs, suites
from core.workspace.suite_folders import import_suite, suite_named


class Import(Record):
    suite: Suite
    overwrite: bool = False


@route("GET", "/suites")
def list_suites(call: Call) -> object:
    return [{"name": s.name, "versions": list(s.settings.versions)} for s in suites.every(call.actor)]


@route("POST", "/suites")
def import_one(call: Call) -> object:
    call.actor.require("editor")
    request = Import.parse(call.body)
    return import_suite(call.actor, request.suite, overwrite=request.overwrite)


@route("GET", "/suites/{name}")
def read_suite(call: Call, name: str) -> object:
    saved = suite_named(call.actor, name)
    cases = suites.cases(call.actor, saved.id)
    return {"settings": saved.settings, "cases": cases.working, "held_out": cases.held_out}


@route("POST", "/suites/{name}/estimate")
def estimate(call: Call, name: str) -> object:
    found = suite_runs.estimate_for(call.actor, suite_named(call.actor, name).id, SuiteRequest.parse(call.body))
    return {"calls": found.calls, "usd": price(found.spending), "summary": found.sentence}


@route("GET", "/suites/{name}/runs")
def history(call: Call, name: str) -> object:
    return [run_summary(run) for run in jobs.recent(call.actor, suite_named(call.actor, name).id)]


@route("POST", "/suites/{name}/runs")
def start_run(call: Call, name: str) -> object:
    return run_summary(suite_runs.start(call.actor, suite_named(call.actor, name).id, SuiteRequest.parse(call.body)))


@route("POST", "/suites/{name}/resume")
def resume(call: Call, name: str) -> object:
    return run_summary(jobs.resume(call.actor, suite_named(call.actor, name).id))
