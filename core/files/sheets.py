"""Writing CSV and Excel files. No cell becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import chain
from typing import Literal

from core.files.limits import MAX_EXCEL_CELL
from core.records.errors import Invalid
from core.records.text import shorten

Cell = str | int | float | bool | datetime | None
SheetFormat = Literal["csv", "xlsx"]

# An apostrophe keeps such text from being a formula. Text that has one already gets a second,
# so that reading can always take one away.
FORMULA_START = re.compile(r"'*(\s*[=+\-@＝＋－＠]|[\t\r])")
# Excel's own escape, for what XML cannot hold and for text that looks like that escape.
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write_table(columns: Sequence[str], rows: Iterable[Sequence[Cell]], format: SheetFormat) -> bytes:
    return _write_excel(columns, rows) if format == "xlsx" else _write_csv(chain([columns], rows))


def _write_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_csv_cell, row) for row in rows)
    # Without the byte-order mark, Excel garbles accents.
    return buffer.getvalue().encode("utf-8-sig", "replace")


def _csv_cell(value: Cell) -> object:
    value = _storable(value)
    return f"'{value}" if isinstance(value, str) and FORMULA_START.match(value) else value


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
