"""A run's results as a spreadsheet."""

from core.files import SheetFormat, write_table
from core.files.limits import MAX_EXCEL_CELL
from core.files.sheets import Cell
from core.records.chat import Transcript, handoff_in
from core.records.handoff import TRIGGER_LABELS
from core.records.outcome import VERDICT_LABELS, Outcome
from core.records.run import Result, Run
from core.runs.report import TestReport
from core.workspace import runs
from core.workspace.access import Actor, needs

_COLUMNS = (
    *("Test", "Repeat", "Verdict", "Reason", "Change", "Suspects", "Checks", "Handoff", "Chat", "Tags"),
    *("Overridden", "Carried over", "Customer model", "Agent model", "Judge model"),
    *("Agent", "Version", "Started (UTC)", "Whole run"),
)
# Leaves room for what Excel has to escape.
_LONGEST_CELL = MAX_EXCEL_CELL - 2000
_MET = {True: "Met", False: "Not met", None: "Unknown"}


@needs("viewer")
def results_as_table(actor: Actor, run_id: str, format: SheetFormat) -> bytes:
    """One row for each result that counts in the pass rate, failures first."""
    report = runs.report(actor, run_id)
    played = [(test, result) for test in report.tests for result in test.repeats]
    outcomes = runs.outcomes(actor, [result.id for _, result in played])
    rows = (_row(report.run, test, result, outcomes[result.id]) for test, result in played)
    return write_table(_COLUMNS, ([*map(_fitting, row)] for row in rows) if format == "xlsx" else rows, format)


def _row(run: Run, test: TestReport, result: Result, outcome: Outcome) -> list[Cell]:
    handoff, cast = handoff_in(outcome.transcript), outcome.cast
    return [
        *(result.test_name, result.repeat, VERDICT_LABELS[result.verdict], result.reason, test.comparison.label),
        "\n".join(edit.title for edit in test.comparison.suspects),
        "\n".join(f"{_MET[check.met]}: {check.label}" for check in outcome.checks),
        "" if handoff is None else TRIGGER_LABELS[handoff.trigger] if handoff.trigger else "yes",
        _chat(outcome.transcript),
        "\n".join(result.tags),
        *(result.overridden, bool(result.carried_from), cast.customer, cast.agent, cast.judge),
        *(run.subject_name, result.version, run.started_at),
        run.tally.sentence if run.complete else f"Incomplete: {run.tally.sentence}",
    ]


def _chat(transcript: Transcript) -> str:
    lines = []
    for message in transcript:
        lines.append(f"{message.role.capitalize()}: {message.text}")
        lines += [f"(used {tool.name}, {'simulated' if tool.simulated else 'real'})" for tool in message.tools]
    return "\n".join(lines)


def _fitting(cell: Cell) -> Cell:
    if isinstance(cell, str) and len(cell) > _LONGEST_CELL:
        return f"{cell[:_LONGEST_CELL]}… (too long for Excel: the CSV has all of it)"
    return cell
