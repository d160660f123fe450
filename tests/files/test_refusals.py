"""A refused table names its unused columns first, and each cause once."""

import pytest

from core.files import Problems, Upload, read_articles, read_chats, read_rows, read_tests, write_table
from core.files.cases import read_cases
from core.handoff.measure import Labelled
from core.records.errors import Invalid
from core.records.suite import SuiteSettings

SUITE = SuiteSettings.parse({"name": "s", "versions": {"v1": "Sort it."}, "output": {"urgent": {"type": "boolean"}}})
READERS = {
    "tests": (read_tests, '"Must say"'),
    "cases": (lambda file: read_cases(file, SUITE), '"input", "urgent" and "holdout"'),
    "chats": (read_chats, '"chat", "role" and "text"'),
    "articles": (lambda file: read_articles([file]), '"title", "body"'),
    "messages": (lambda file: read_rows(file, Labelled), '"text" and "expected"'),
}


def refused(read, name, data):
    with pytest.raises(Invalid) as refusal:
        read(Upload(name, data if isinstance(data, bytes) else data.encode()))
    return str(refusal.value)


def test_an_ordinary_spreadsheet_is_told_which_header_to_change():
    rows = [[f"Test {number}", "How long?", "30 days"] for number in range(6)]
    sheet = write_table(["Test name", "Question", "Expected answer"], rows, "xlsx")
    unused, advice, _, *problems = refused(read_tests, "t.xlsx", sheet).splitlines()
    assert unused == 't.xlsx: the column "Expected answer" was not used.'
    assert '"Must say"' in advice and '"Success criteria"' in advice
    assert problems == [
        "t.xlsx has 1 problem.",
        "Rows 2 to 7, Success criteria: A test needs at least one criterion or rule check, or it could never fail.",
    ]
    renamed = read_tests(Upload("t.xlsx", write_table(["Test name", "Question", "Must say"], rows, "xlsx")))
    assert (renamed.tests[0].exact_messages, renamed.notices) == (("How long?",), ())


@pytest.mark.parametrize(
    ("kind", "name", "data", "cause"),
    [
        ("tests", "f.csv", "Odd,Question\na,b", 'f.csv needs a column named "name".'),
        ("tests", "f.csv", "name,Odd\na,b,c", 'Row 2: "c" stands under no header'),
        ("tests", "f.yaml", "- {name: a, goal: g, Odd: x}\n- {name: b, goal: g}", "Items 1 and 2, Success criteria"),
        ("cases", "f.csv", "Odd,urgent\na,yes", 'f.csv needs a column named "input".'),
        ("cases", "f.csv", "input,Odd\na,yes", 'f.csv needs a column named "urgent".'),
        ("cases", "f.csv", "input,urgent,Odd\n,yes,a\n,no,b", "Rows 2 and 3, input: "),
        ("chats", "f.csv", "Odd,text\nuser,Hi", 'f.csv needs a column named "role".'),
        ("chats", "f.csv", "from,text,Odd\nZoé,Hi,user\nZoé,Bye,user", "Rows 2 and 3, role: "),
        ("chats", "f.csv", "role,text,Odd\nuser,,Hi", "f.csv holds no messages."),
        ("articles", "f.csv", "question,Odd\na,b", 'f.csv needs a column named "body".'),
        ("articles", "f.csv", "title,body,Odd\n,a,x\n,b,y", "f.csv, rows 2 and 3, title: "),
        ("articles", "f.csv", "title,body,Odd\na,,x", 'f.csv: no text for "a".'),
        ("messages", "f.csv", "text,expected,Odd\na,b,none", "Row 2, expected: "),
    ],
)
def test_every_kind_of_table_names_its_unused_columns_first(kind, name, data, cause):
    read, headers = READERS[kind]
    message = refused(read, name, data)
    unused, advice, *_ = message.splitlines()
    assert (unused, message.count('"Odd"')) == (f'{name}: the column "Odd" was not used.', 1)
    assert headers in advice and cause in message


def test_a_sound_table_is_not_blamed_for_another_files_problem():
    sound = Upload("a.csv", b"title,body,views\na,b,3")
    assert "views" not in refused(lambda file: read_articles([sound, file]), "b.csv", "title,body\n,c")


def test_a_promptfoo_table_with_a_question_is_still_recognised():
    assert "promptfoo table" in refused(read_tests, "t.csv", "question,__expected\nHi,contains: Hello")


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([4], "Row 4"),
        ([9, 2, 3, 4, 10], "Rows 2 to 4, 9 and 10"),
        ([*range(2, 42, 2), *range(50, 60)], f"Rows {', '.join(map(str, range(2, 42, 2)))} and 10 more"),
    ],
)
def test_rows_with_one_cause_share_a_line_and_keep_their_fields(rows, said):
    problems = Problems("f.csv")
    for row in rows:
        problems.add(f"Row {row}, Name", "This is required.")
    with pytest.raises(Invalid) as refusal:
        problems.raise_if_any()
    assert str(refusal.value) == f"f.csv has 1 problem.\n{said}, Name: This is required."
    assert len(refusal.value.fields) == len(rows)
