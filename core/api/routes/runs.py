"""Following a run, and reading it."""

from pydantic import Field

from core.api.routing import Call, route
from core.api.shapes import run_summary, whole_run
from core.records.base import Record
from core.runs.estimate import price
from core.workspace import follow_ups, jobs, runs


class Waiting(Record):
    wait: float = Field(0, ge=0, le=60)
    """Seconds to wait for the run to end before answering."""


@route("GET", "/runs/{id}")
def read_run(call: Call, run_id: str) -> object:
    if jobs.wait(call.actor, run_id, Waiting.parse(call.body).wait).job == "prompts":
        from core.api.suite_shapes import whole_suite_run
        from core.workspace import suite_runs

        return whole_suite_run(call.actor, suite_runs.report(call.actor, run_id))
    report = runs.report(call.actor, run_id)
    return whole_run(report, runs.outcomes(call.actor, [result.id for test in report.tests for result in test.repeats]))


@route("GET", "/runs/{id}/progress")
def progress(call: Call, run_id: str) -> object:
    return run_summary(jobs.wait(call.actor, run_id, Waiting.parse(call.body).wait))


@route("GET", "/runs/{id}/cost")
def cost(call: Call, run_id: str) -> object:
    spending = runs.spending(call.actor, jobs.get(call.actor, run_id).id)
    return {"usd": price(spending), "by_role": [{**spent.as_json(), "usd": price([spent])} for spent in spending]}


@route("POST", "/runs/{id}/cancel")
def cancel(call: Call, run_id: str) -> object:
    jobs.cancel(call.actor, run_id)
    return run_summary(jobs.get(call.actor, run_id))


@route("POST", "/runs/{id}/rerun-errors")
def rerun_errors(call: Call, run_id: str) -> object:
    from core.workspace import suite_runs

    of_its_kind = suite_runs if jobs.get(call.actor, run_id).job == "prompts" else follow_ups
    return run_summary(of_its_kind.rerun_errors(call.actor, run_id))


@route("POST", "/runs/{id}/confirm")
def confirm_flips(call: Call, run_id: str) -> object:
    return run_summary(follow_ups.confirm_flips(call.actor, run_id))
