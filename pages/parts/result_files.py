"""A run's results as CSV and Excel."""

from functools import partial

from core.files import file_stem
from core.records.run import Run
from core.workspace import Actor
from core.workspace.result_table import results_as_table
from pages.parts import text, uploads


def download_buttons(actor: Actor, run: Run) -> None:
    name = f"{file_stem(run.subject_name)}-results-{text.local(run.started_at):%Y-%m-%d-%H%M}"
    uploads.download("Results (Excel)", partial(results_as_table, actor, run.id, "xlsx"), f"{name}.xlsx")
    uploads.download("Results (CSV)", partial(results_as_table, actor, run.id, "csv"), f"{name}.csv")
