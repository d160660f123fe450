"""CSV and Excel files as plain grids of text."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from typing import Any

from core.files.archive import checked_zip, opening
from core.files.limits import MAX_COLUMNS, MAX_FILE_BYTES
from core.files.sheets import FORMULA_START
from core.files.upload import Upload
from core.records.errors import Invalid

Grid = Iterator[list[str]]

_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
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
            yield [cell[1:] if cell[:1] == "'" and FORMULA_START.match(cell) else cell for cell in cells]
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
        merged = _merged_downwards(sheet)
        carried: dict[int, tuple[int, str]] = {}
        for number, cells in enumerate(islice(sheet.iter_rows(), _LAST_EXCEL_ROW), 1):
            if any(cell.value is not None for cell in cells[MAX_COLUMNS:]):
                raise Invalid(f"{upload.name} has too many columns: the limit is {MAX_COLUMNS}.")
            texts = dict(enumerate(map(_shown, cells[:MAX_COLUMNS])))
            # A merged cell shows beside each of its rows, but only the first one holds it.
            if any(texts.values()):
                texts |= {column: text for column, (last, text) in carried.items() if number <= last}
            carried |= {column: (last, texts[column]) for column, last in merged.get(number, ()) if column in texts}
            yield [texts.get(column, "") for column in range(max(texts, default=-1) + 1)]


def _merged_downwards(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row: the column, counted from 0, and the last row. A sheet that is read row by row does not tell."""
    from openpyxl.utils import column_index_from_string

    merged: dict[int, list[tuple[int, int]]] = {}
    with sheet._get_source() as source:
        for column, first, last in _MERGED.findall(source.read()):
            merged.setdefault(int(first), []).append((column_index_from_string(column.decode()) - 1, int(last)))
    return merged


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
    if isinstance(value, time):
        return _shown_time(value, cell.number_format.lower())
    return str(value).removesuffix(":00")


def _shown_time(value: time, style: str) -> str:
    twelve_hours = "am/pm" in style
    hour = (value.hour % 12 or 12) if twelve_hours else value.hour
    seconds = f":{value.second:02}" if value.second else ""
    half = (" AM" if value.hour < 12 else " PM") if twelve_hours else ""
    return f"{hour:0{2 if 'hh' in style else 1}}:{value.minute:02}{seconds}{half}"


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
