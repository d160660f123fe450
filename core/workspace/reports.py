"""Reports to download."""

from core.reports.check import check_page
from core.store import results
from core.workspace import agents, runs
from core.workspace.access import Actor, needs


@needs("viewer")
def run_as_page(actor: Actor, run_id: str) -> str:
    report = runs.report(actor, run_id)
    flipped = [test.comparison for test in report.tests if test.comparison.flipped]
    shown = [test.telling.id for test in report.tests] + [comparison.baseline_id for comparison in flipped]
    versions = {report.run.version, *(comparison.baseline_version for comparison in flipped)}
    specs = {number: agents.spec(actor, report.run.subject_id, number) for number in versions if number}
    return check_page(report, results.outcomes(actor.db, shown), specs)
