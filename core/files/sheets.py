"""CSV and Excel files as plain grids of text. No cell that is written here becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, time
from itertools import chain, islice
from typing import Any, Literal

from core.files.archive import checked_zip, opening
from core.files.limits import MAX_COLUMNS, MAX_EXCEL_CELL, MAX_FILE_BYTES
from core.files.upload import Upload
from core.records.errors import Invalid
from core.records.text import shorten

Cell = str | int | float | bool | datetime | None
SheetFormat = Literal["csv", "xlsx"]
Grid = Iterator[list[str]]

# An apostrophe keeps such text from being a formula. Text that has one already gets a second,
# so that reading can always take one away.
_FORMULA_START = re.compile(r"'*(\s*[=+\-@＝＋－＠]|[\t\r])")
# Excel's own escape, for what XML cannot hold and for text that looks like that escape.
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_LAST_EXCEL_ROW = 1_048_576

csv.field_size_limit(MAX_FILE_BYTES)


def csv_grids(upload: Upload) -> dict[str, Grid]:
    """One way of reading the file for each separator that it might use."""
    text = upload.text()
    separators = "\t,;|" if upload.suffix == "tsv" else ",;\t|"
    used = [separator for separator in separators if separator == separators[0] or separator in text]
    return {separator: _csv_rows(text, separator, upload.name) for separator in used}


def _csv_rows(text: str, separator: str, name: str) -> Grid:
    number = 0
    lines = (found[0] for found in re.finditer(r"[^\n]*\n|[^\n]+", text))
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            yield [cell[1:] if cell[:1] == "'" and _FORMULA_START.match(cell) else cell for cell in cells]
    except csv.Error:
        raise Invalid(
            f"{name}, row {number + 1}: a cell starts with a quotation mark and does not end with one. "
            'Put the whole cell in quotes, and double those inside it: "She said ""no""."'
        ) from None


def excel_grids(upload: Upload) -> dict[str, Grid]:
    """The visible sheets, by name."""
    from openpyxl import load_workbook

    with opening(upload, "an Excel file"), checked_zip(upload):
        book = load_workbook(io.BytesIO(upload.data), read_only=True, data_only=True)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return {sheet.title: _excel_rows(sheet, upload) for sheet in visible}


def _excel_rows(sheet: Any, upload: Upload) -> Grid:
    # Some programs state a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    with opening(upload, "an Excel file"):
        for cells in islice(sheet.iter_rows(), _LAST_EXCEL_ROW):
            if any(cell.value is not None for cell in cells[MAX_COLUMNS:]):
                raise Invalid(f"{upload.name} has too many columns: the limit is {MAX_COLUMNS}.")
            yield [_shown(cell) for cell in cells[:MAX_COLUMNS]]


def _shown(cell: Any) -> str:
    """A cell as the person saw it: Excel stores a typed "15%" as 0.15."""
    value = cell.value
    if value is None or isinstance(value, str):
        return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value or "")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return _shown_number(value, cell.number_format)
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value).removesuffix(":00")


def _shown_number(value: float, style: str) -> str:
    if style.endswith("%"):
        return _shown_number(value * 100, style[:-1]) + "%"
    plain = f"{value:.15g}" if isinstance(value, float) else str(value)
    if re.fullmatch("0+", style):
        return plain.zfill(len(style))
    if decimals := re.search(r"0\.(0+)", style):
        padded = f"{value:.{len(decimals[1])}f}"
        return padded if float(padded) == float(plain) else plain
    return plain


def write_table(columns: Sequence[str], rows: Iterable[Sequence[Cell]], format: SheetFormat) -> bytes:
    return _write_excel(columns, rows) if format == "xlsx" else _write_csv(chain([columns], rows))


def _write_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_csv_cell, row) for row in rows)
    # Without the byte-order mark, Excel garbles accents.
    return buffer.getvalue().encode("utf-8-sig", "replace")


def _csv_cell(value: Cell) -> object:
    value = _storable(value)
    return f"'{value}" if isinstance(value, str) and _FORMULA_START.match(value) else value


def _storable(value: Cell) -> Cell:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return value.astimezone(UTC).replace(tzinfo=None, microsecond=0)
    return value


def _write_excel(columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    table = [[_excel_value(value) for value in row] for row in chain([columns], rows)]
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Rehearsal")
    sheet.freeze_panes = "A2"
    for number, column in enumerate(zip(*table[:200], strict=False), 1):
        longest = max(len(str(value or "")) for value in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(longest + 3, 60)
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)

    def cell(value: Cell, in_header: bool) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, value)
        # The text format keeps it text after someone edits it, too.
        text.data_type, text.number_format, text.alignment = "s", "@", wrapped
        if in_header:
            text.font = bold
        return text

    for number, row in enumerate(table):
        sheet.append([cell(value, number == 0) for value in row])
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def _excel_value(value: Cell) -> Cell:
    if not isinstance(value, str):
        return _storable(value)
    text = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
    if len(text) > MAX_EXCEL_CELL:
        raise Invalid(
            f'An Excel cell holds at most {MAX_EXCEL_CELL:,} characters, and "{shorten(value, 40)}" '
            "is longer. Choose CSV instead."
        )
    return text or None
