import io
import json
import zipfile
from datetime import date, time

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.files import Upload, read_number, read_table, read_whole_number, read_yes_no, write_table
from core.records.errors import Invalid

COLUMNS = {"question": ("Asked",), "article": ()}
CLEAN = 'question,article\n"Où, quand ?",Délais\nHow much?,Prices\n'
ROWS = [("Où, quand ?", "Délais"), ("How much?", "Prices")]


def table(data, name="t.csv", **options):
    return read_table(Upload(name, data.encode() if isinstance(data, str) else data), COLUMNS, **options)


def pairs(read):
    return [(row["question"], row["article"]) for row in read.rows]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "question;article\nOù, quand ?;Délais\nHow much?;Prices",
        "sep=;\nquestion;article\nOù, quand ?;Délais\nHow much?;Prices",
        "question\tarticle\nOù, quand ?\tDélais\nHow much?\tPrices",
        CLEAN.replace("question,article", " ASKED , Article "),
        "Questions, March, by Zoé\n\n" + CLEAN,
        CLEAN.replace("\n", ",,\n") + ",,,\n\n",
        CLEAN.replace("How", "question,article\nHow"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    read = table(data)
    assert (pairs(read), read.columns, read.notices) == (ROWS, ("question", "article"), ())


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Gdzie jest moja przesyłka? Chcę ją zwrócić."),
        ("cp1250", "Kde je můj balík? Chci vrátit zboží."),
        ("cp1254", "Siparişim nerede? Ürünü değiştirmek istiyorum."),
        ("cp1257", "Kur yra mano siunta? Noriu grąžinti prekę."),
        ("cp1258", "Đơn hàng cu\u0309a tôi đang ơ\u0309 đâu? Tôi muô\u0301n đô\u0309i hàng."),
        ("cp1251", "Где моя посылка?"),
        ("cp1253", "Πού είναι το δέμα μου"),
        ("cp1255", "איפה החבילה שלי"),
        ("cp932", "返品したいです。荷物はどこですか"),
        ("gbk", "我的包裹在哪里"),
        *(("cp1252", text) for text in ["It’s £5", "5°C", "Ça coûte 5 €", "Größe", "a\xa0b"]),
        *(("utf-8", text) for text in ["€4.90", "naïve résumé™", "a\x01\x01b"]),
    ],
)
def test_a_short_file_keeps_its_letters_in_any_script(encoding, text):
    assert pairs(table(f"question;article\r\n{text};A\r\n".encode(encoding))) == [(text, "A")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.json", json.dumps([{"Asked": asked, "article": article} for asked, article in ROWS])),
        ("t.json", json.dumps({"count": 2, "rows": [{"question": q, "article": a} for q, a in ROWS]})),
        ("t.jsonl", "\n\n".join(json.dumps({"question": q, "article": a}) for q, a in ROWS)),
        ("t.yml", "- question: Où, quand ?\n  article: Délais\n- {question: 'How much?', article: Prices}"),
    ],
)
def test_lists_of_objects_are_tables(name, text):
    assert pairs(table(text, name)) == ROWS


def test_rows_are_numbered_as_in_a_spreadsheet():
    read = table('Title\n\nquestion,article\n"two\nlines",A\n\nlast,B\n')
    assert [row.place for row in read.rows] == ["Row 4", "Row 6"]


def test_unknown_columns_are_reported_and_stay_readable():
    read = table("question,Owner,\nWhy?,Zoé,stray\n")
    assert read.notices == ('t.csv: the columns "Owner" and "Column 3" were not used.',)
    assert read.rows[0]["Owner"] == "Zoé"


def test_a_columns_own_name_wins_over_an_alias():
    assert table("asked,question\nyes,Why?").rows[0]["question"] == "Why?"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("t.csv", "question,titel\na,b", '(?s)"titel" was not used.*needs a column named "article"'),
        ("t.csv", "", "t.csv is empty"),
        ("t.csv", "question,article,Question\na,b,c", 'two columns for "question"'),
        ("t.csv", "question,article\nWhere, when?,Delivery", 'Row 2: "Delivery" stands under no header'),
        ("t.csv", 'question,article\na,b\n"Where,Delivery\nc,d', "row 3: a cell starts with a quotation mark"),
        ("t.csv", b"\x89PNG\r\n\x1a\n\0\0", "cannot be read as text"),
        ("t.xlsx", CLEAN, "cannot be opened as an Excel file"),
        ("t.xls", CLEAN, "Save it as CSV or Excel"),
        ("t.jsonl", '{"question": "a"}\n{"question": ', "line 2: this cannot be read as JSON"),
        ("t.json", '[{"question": "Why?", "article": NaN}]', '"article" of the item "Why.*" holds NaN'),
        ("t.jsonl", '{}\n{"article": [1e999]}', 'line 2: "article" holds NaN or Infinity'),
        ("t.json", '[{"article": "a", "article": "b"}]', '"article" .* is given twice'),
        ("t.json", '["a"]', "Item 1 has none"),
        ("t.json", "[" * 100_000, "nested too deeply"),
    ],
)
def test_what_cannot_be_read_names_its_cause(name, data, cause):
    with pytest.raises(Invalid, match=cause):
        table(data, name, required=["article"])


def test_the_sheet_with_the_known_columns_is_read_and_the_others_are_named():
    book = workbook(Notes=[["Read me", "first"]], Data=[["Title"], [], ["question", "article"], *ROWS], Empty=[])
    read = table(saved(book), "t.xlsx")
    assert (pairs(read), read.rows[0].number) == (ROWS, 4)
    assert read.notices == ('t.xlsx: the sheet "Notes" was not used.',)


@pytest.mark.parametrize(
    ("value", "style", "shown"),
    [
        (1042.0, "General", "1042"),
        (0.15, "0%", "15%"),
        (19.9, "0.00", "19.90"),
        (7, "000", "007"),
        (time(9), "h:mm", "9:00"),
        (time(9), "hh:mm", "09:00"),
        (time(18, 5, 30), "h:mm:ss", "18:05:30"),
        (time(0, 30), "[$-409]h:mm AM/PM;@", "12:30 AM"),
        (time(18), "h:mm AM/PM", "6:00 PM"),
        (date(2026, 3, 14), "yyyy-mm-dd", "2026-03-14"),
    ],
)
def test_an_excel_cell_reads_as_it_was_shown(value, style, shown):
    book = workbook(Data=[["question"], [value]])
    book["Data"]["A2"].number_format = style
    assert table(saved(book), "t.xlsx").rows[0]["question"] == shown


def test_a_merged_cell_counts_for_each_row_beside_it():
    book = workbook(Data=[["Title"], ["question", "article"], ["One", "A"], ["Two"], [], ["Three"]])
    for cells in ("A1:B1", "B3:B5"):
        book["Data"].merge_cells(cells)
    assert pairs(table(saved(book), "t.xlsx")) == [("One", "A"), ("Two", "A"), ("Three", "")]


FORMULAS = ["=1+1", "+33 1", "-5", "@SUM(A1)", " =1", "\t=1", '=HYPERLINK("a")', "#N/A"]


def test_no_csv_cell_becomes_a_formula():
    lines = write_table(["=a"], [[text] for text in FORMULAS[:-1]], "csv").decode("utf-8-sig").splitlines()
    assert all(line.lstrip('"').startswith("'") for line in lines)


def test_no_excel_cell_becomes_a_formula_and_numbers_stay_numbers():
    data = write_table(["=a"], [[text] for text in [*FORMULAS, -5]], "xlsx")
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    cells = openpyxl.load_workbook(io.BytesIO(data)).active["A"]
    assert [cell.value for cell in cells] == ["=a", *FORMULAS, -5]


def test_text_too_long_for_excel_is_refused_rather_than_cut():
    with pytest.raises(Invalid, match="Choose CSV"):
        write_table(["a"], [["x" * 40_000]], "xlsx")


@pytest.mark.parametrize("format", ["csv", "xlsx"])
@given(st.lists(st.sampled_from([*"'=-\",;\n\x01 aé", "_x0041_"]), max_size=8).map("".join))
def test_written_text_reads_back(format, text):
    data = write_table(["question", "article"], [[text, "A"]], format)
    assert pairs(table(data, f"t.{format}")) == [(text.strip(), "A")]


def test_yes_and_no_in_several_languages():
    assert all(map(read_yes_no, ["yes", "Oui", "TRUE", "VRAI", " x ", "1"]))
    assert not any(map(read_yes_no, ["no", "Non", "FALSE", "FAUX", "0"]))
    with pytest.raises(ValueError, match='yes or no, not "maybe"'):
        read_yes_no("maybe")


def test_numbers_as_countries_write_them():
    assert [read_number(text) for text in ["0,5", "1\u202f200.50", "1.200,5", "0.125"]] == [0.5, 1200.5, 1200.5, 0.125]
    assert [read_whole_number(text) for text in ["6.0", "6,00", "5,000", "5 000"]] == [6, 6, 5000, 5000]


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [(read_number, "1,200", "two ways"), (read_number, "nan", "a number"), (read_whole_number, "2.5", "whole")],
)
def test_an_unclear_number_is_refused(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)
