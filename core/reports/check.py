"""A run's report as one self-contained page."""

from collections.abc import Mapping

from core.records.agent import AgentSpec
from core.records.chat import parting_point
from core.records.outcome import Outcome
from core.reports.markup import render
from core.runs.edits import text_of
from core.runs.report import Report, blame, still_standing


def check_page(report: Report, outcomes: Mapping[str, Outcome], specs: Mapping[int, AgentSpec]) -> str:
    """`outcomes` is by result id, baselines included, and `specs` by version."""
    helpers = {"blame": blame, "still_standing": still_standing, "text_of": text_of, "parting_point": parting_point}
    return render("check.html", report=report, outcomes=outcomes, specs=specs, **helpers)
