import io

import openpyxl
import pytest

from core.files import Upload, read_table
from core.workspace.result_table import results_as_table
from tests.support import asks

FORMULA = "=1+1 bicycle returns take 30 days"


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_an_export_has_each_result_and_the_runs_own_pass_rate(as_role, shop, format):
    tests = [asks("Right", "bicycle", must_say="30 days"), asks("Wrong", "bicycle", must_say="14 days")]
    run = shop(tests, {"Returns": FORMULA}, kind="faq").run(repeat=3).run
    rows = read_table(Upload(f"a.{format}", results_as_table(as_role("viewer"), run.id, format))).rows
    assert [(row["Test"], row["Verdict"]) for row in rows] == [("Wrong", "Fail")] * 3 + [("Right", "Pass")] * 3
    assert {row["Whole run"] for row in rows} == {"50% passed, 3 of 6"}
    assert rows[0]["Chat"].startswith("Customer: bicycle\nAgent: =1+1")


def test_a_run_with_errors_is_marked_incomplete(owner, shop):
    tests = [asks("Right", "bicycle", must_say="30 days"), asks("Unjudged", success_criteria="Is kind")]
    run = shop(tests, {"Returns": FORMULA}, kind="faq").run().run
    [first, _] = read_table(Upload("a.csv", results_as_table(owner, run.id, "csv"))).rows
    assert (first["Verdict"], first["Whole run"]) == ("Error", "Incomplete: 1 of 1 judged passed, 1 error")


def test_a_formula_stays_text_and_a_long_chat_says_where_it_was_cut(owner, shop):
    test = {"name": "=1+1", "script": ["bicycle " + "x" * 380] * 50, "must_say": "30 days"}
    run = shop([test], {"Returns": FORMULA + " or so" * 60}, kind="faq").run().run
    sheet = openpyxl.load_workbook(io.BytesIO(results_as_table(owner, run.id, "xlsx"))).active
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=1+1", "s")
    assert sheet["I2"].value.endswith("the CSV has all of it)")
    assert b"'=1+1" in results_as_table(owner, run.id, "csv")
