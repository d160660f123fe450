import io
import zipfile

import pytest

from core.files import Upload
from core.files.cases import cells_of, grid_changes, read_cases, write_cases
from core.files.suites import read_suite_folder, read_suite_settings, write_suite_zip
from core.records.errors import Invalid
from core.records.suite import Suite

YAML = """
name: triage
output:
  category: [card_lost, No, 007]
  urgent: yes/no
  amount: number
  summary: {max_reply_length: 200, must_not_say: [sorry], rubric: Names the problem}
versions:
  2: Sort it.
  1.10: Sort it well.
"""
SETTINGS = read_suite_settings(Upload("suite.yaml", YAML.encode()))


def cases(text, name="cases.csv"):
    return read_cases(Upload(name, text.encode()), SETTINGS)


def test_settings_keep_what_was_typed():
    assert [field.type for field in SETTINGS.output.values()] == ["choice", "boolean", "number", "text"]
    assert (SETTINGS.output["category"].choices, SETTINGS.last_version) == (("card_lost", "No", "007"), "1.10")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("name: triage", "name: triage\npass_mark: 90", "write 0.9 for 90%"),
        ("name: triage", "name: triage\npassmarks: 1", "no such setting"),
        ("amount: number", "amount: money", "output.amount.type"),
        ("amount: number", "Input: number", "another column"),
        ("amount: number", "amount: {type: number, pattern: x}", "Only a text field"),
        ("No, 007", "Card lost", "listed twice"),
        ("2: Sort it.\n  1.10: Sort it well.", "- Sort it.", "v1: Classify"),
        ("2: Sort it.", "2:", "required"),
    ],
)
def test_bad_settings_name_their_cause(old, new, cause):
    with pytest.raises(Invalid, match=cause):
        read_suite_settings(Upload("suite.yaml", YAML.replace(old, new).encode()))


def test_cases_are_read_as_people_write_them():
    read = cases("Text;Expected category;Urgent;Amount;Held out\nLost it;Card Lost ;OUI;1 200,50;x\nHi;;;0;\n")
    assert [(case.expected, case.holdout) for case in read.cases] == [
        ({"category": "card_lost", "urgent": "yes", "amount": "1200.5"}, True),
        ({"amount": "0"}, None),
    ]


def test_values_outside_the_schema_are_rejected_with_their_rows():
    with pytest.raises(Invalid) as refusal:
        cases("input,category,urgent\nA,No,no\nB,card_los,maybe\n\n,No,no\nA,007,no\n")
    assert list(refusal.value.fields) == ["Row 3, category", "Row 3, urgent", "Row 5, input", "Row 6"]
    assert 'Did you mean "card_lost"?' in str(refusal.value)


def test_repeated_rows_and_unread_columns_are_pointed_out():
    read = cases("input,category,urgnt,amount\nA,No,no,\nA,No,no,\n")
    assert len(read.cases) == 1
    assert all(
        said in " ".join(read.notices) for said in ('"urgnt" was not used', 'no column for "urgent"', "1 row only")
    )


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_written_cases_are_read_back_the_same(format):
    written = cases(
        '[{"input": "=1+1", "amount": 1.125, "must_say": ["a", "b"], "holdout": false}]', "cases.json"
    ).cases
    assert written[0].expected == {"amount": "1.125"}
    assert read_cases(Upload(f"cases.{format}", write_cases(written, SETTINGS, format)), SETTINGS).cases == written


def test_a_downloaded_suite_is_the_same_folder(tmp_path):
    suite = Suite(settings=SETTINGS, cases=cases("input,category,holdout\nA,007,yes\nB,No,\n").cases)
    zipfile.ZipFile(io.BytesIO(write_suite_zip(suite))).extractall(tmp_path)
    assert read_suite_folder(tmp_path / "triage").suite == suite


def test_a_grid_gives_only_what_changed():
    kept, edited, removed = opened = cases("input,category\nA,No\nB,No\nC,No\n").cases
    rows = [cells_of(kept, SETTINGS), {"input": "B", "category": "007", "urgent": float("nan")}, {"input": None}]
    assert grid_changes(opened, rows, SETTINGS) == ([edited.but(expected={"category": "007"})], [edited, removed])
    with pytest.raises(Invalid, match="same input as row 1"):
        grid_changes(opened, [*rows, {"input": "A", "category": "007"}], SETTINGS)


def test_a_grid_reads_choices_as_an_upload_does():
    rows = [{"input": "A", "category": "Card lost ", "urgent": "TRUE"}, {"input": "B", "urgent": "Yes"}]
    uploaded = cases("input,category,urgent\nA,Card lost ,TRUE\nB,,Yes\n").cases
    assert grid_changes([], rows, SETTINGS) == (list(uploaded), [])
    with pytest.raises(Invalid) as refused:
        grid_changes([], [*rows, {"input": "C", "category": "card los", "urgent": "maybe"}], SETTINGS)
    assert refused.value.fields == {
        "Row 3, category": '"card los" is not one of the choices. They are "card_lost", "No" and "007". '
        'Did you mean "card_lost"?',
        "Row 3, urgent": 'This must be yes or no, not "maybe".',
    }
