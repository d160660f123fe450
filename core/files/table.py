"""The one table reader: CSV, TSV and Excel, and lists of objects in JSON, JSON Lines and YAML."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from core.files.cells import as_text, name_key
from core.files.grids import Grid, csv_grids, excel_grids
from core.files.header import Header, find_headers
from core.files.json_text import load_json, load_json_lines
from core.files.limits import MAX_COLUMNS, MAX_ROWS
from core.files.problems import Problems, refusal
from core.files.upload import Upload
from core.files.yaml_text import load_yaml
from core.records.errors import Invalid
from core.records.text import clean, listed, shorten

Columns = Iterable[str] | Mapping[str, Iterable[str]]
"""The columns that a caller knows, each with any other headers that stand for it."""

DATA_TYPES = ("json", "yaml", "yml")
TABLE_TYPES = ("csv", "tsv", "xlsx", "jsonl", "ndjson", *DATA_TYPES)


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet or an editor counts, blank rows included."""
    values: Mapping[str, Any]
    """By column. Text, except what JSON or YAML gave as something else."""
    unit: str = "Row"

    def __getitem__(self, column: str) -> str:
        """The cell as trimmed text; empty if there is no such column."""
        return as_text(self.values.get(column)).strip()

    @property
    def place(self) -> str:
        return f"{self.unit} {self.number}"


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]
    """In the file's order: known columns under the caller's names, the others under their headers."""
    rows: tuple[Row, ...]
    unknown: tuple[str, ...] = ()
    other_sheets: tuple[str, ...] = ()
    advice: str = ""
    """Which headers to use."""

    @property
    def notices(self) -> tuple[str, ...]:
        """What was passed over, for a caller that reads only the columns that it knows."""
        unread = {"column": self.unknown, "sheet": self.other_sheets}
        return tuple(
            f"{self.name}: the {noun}{'s' * (len(names) > 1)} {quoted(names)} "
            f"{'were' if len(names) > 1 else 'was'} not used."
            for noun, names in unread.items()
            if names
        )

    @property
    def passed_over(self) -> str:
        """To lead a refusal: a header that was not understood is often behind every problem."""
        return "\n".join(filter(None, [*self.notices, self.advice if self.unknown else ""]))

    def require(self, *columns: str) -> None:
        if missing := [column for column in columns if column not in self.columns]:
            raise refusal(self.passed_over, f"{self.name} needs a column named {quoted(missing)}.")


def quoted(names: Iterable[str], most: int = 20) -> str:
    """As in '"a", "b" and 3 more'."""
    return listed([f'"{shorten(name, 60)}"' for name in names], most)


def read_table(upload: Upload, columns: Columns = (), required: Sequence[str] = (), advice: str = "") -> Table:
    """Headers match whatever their case, accents or spacing. Blank rows and a title are passed over."""
    known = _known(columns) | _known(required)
    advice = advice or f"The headers to use are {quoted(dict.fromkeys(known.values()))}."
    problems = Problems(upload.name)
    match upload.suffix:
        case "csv" | "tsv" | "txt" | "":
            table = _from_grids(upload, csv_grids(upload), known, problems)
        case "xlsx" | "xlsm":
            table = _from_grids(upload, excel_grids(upload), known, problems)
        case "jsonl" | "ndjson":
            table = _from_objects(upload.name, load_json_lines(upload), "Line", known)
        case suffix if suffix in DATA_TYPES:
            table = _from_data(upload.name, load_data(upload), known)
        case _:
            raise Invalid(f"{upload.name} cannot be read as a table. Save it as CSV or Excel (.xlsx).")
    table = replace(table, advice=advice)
    problems.raise_if_any(table.passed_over)
    if table.columns:
        table.require(*required)
    elif required:
        raise Invalid(f"{upload.name} is empty.")
    return table


def load_data(upload: Upload) -> Any:
    return load_json(upload) if upload.suffix == "json" else load_yaml(upload)


def _known(columns: Columns) -> dict[str, str]:
    aliases = columns if isinstance(columns, Mapping) else dict.fromkeys(columns, ())
    by_alias = {name_key(alias): column for column in aliases for alias in aliases[column]}
    return by_alias | {name_key(column): column for column in aliases}


def _check_width(columns: Sequence[str], source: str) -> None:
    if len(columns) > MAX_COLUMNS:
        raise Invalid(f"{source} has too many columns: the limit is {MAX_COLUMNS}.")


def _named(headers: Sequence[str], known: dict[str, str], source: str) -> list[str]:
    """The column that each header stands for. A column's own name wins over an alias."""
    _check_width(headers, source)
    keys = {name_key(header) for header in headers}
    names: dict[str, str] = {}
    for header in headers:
        name = known.get(name_key(header), header)
        if name_key(name) != name_key(header) and name_key(name) in keys:
            name = header
        if name in names:
            raise Invalid(f'{source} has two columns for "{name}": {quoted([names[name], header])}. Keep one.')
        names[name] = header
    return list(names)


def table_of(name: str, data: Any, columns: Columns, advice: str = "") -> Table:
    """`read_table` for JSON or YAML that is already loaded."""
    return replace(_from_data(name, data, _known(columns)), advice=advice)


def _from_data(name: str, data: Any, known: dict[str, str]) -> Table:
    if isinstance(data, dict):
        # Exports wrap their list, as in {"articles": [...], "count": 2}.
        lists = [
            value
            for key, value in data.items()
            if name_key(key) not in known and isinstance(value, list) and all(isinstance(item, dict) for item in value)
        ]
        is_item = sum(name_key(key) in known for key in data) > 1
        data = lists[0] if len(lists) == 1 and not is_item else data
    items = data if isinstance(data, list) else [] if data is None else [data]
    return _from_objects(name, list(enumerate(items, 1)), "Item", known)


def _from_objects(name: str, items: list[tuple[int, Any]], unit: str, known: dict[str, str]) -> Table:
    if len(items) > MAX_ROWS:
        raise Invalid(f"{name} has too many items: the limit is {MAX_ROWS:,}.")
    rows, names_by_keys = [], {}
    for number, item in items:
        if not isinstance(item, dict):
            raise Invalid(f"{name} must hold a list of items with named fields. {unit} {number} has none.")
        if (keys := tuple(item)) not in names_by_keys:
            names_by_keys[keys] = _named(keys, known, name)
        rows.append(Row(number, dict(zip(names_by_keys[keys], item.values(), strict=True)), unit))
    columns = tuple(dict.fromkeys(chain.from_iterable(names_by_keys.values())))
    _check_width(columns, name)
    return Table(name, columns, tuple(rows), tuple(column for column in columns if column not in known.values()))


def _from_grids(upload: Upload, grids: dict[str, Grid], known: dict[str, str], problems: Problems) -> Table:
    if not (headers := find_headers(grids, known)):
        return Table(upload.name, (), ())
    best = max(headers, key=lambda label: headers[label].fit)
    others = tuple(label for label in headers if label != best) if upload.suffix.startswith("xls") else ()
    return replace(_from_grid(upload.name, headers[best], known, problems), other_sheets=others)


def _from_grid(name: str, header: Header, known: dict[str, str], problems: Problems) -> Table:
    titles = [" ".join(cell.split()) or f"Column {place}" for place, cell in enumerate(header.cells, 1)]
    columns = _named(titles, known, name)
    rows: list[Row] = []
    for number, cells in enumerate(header.below, header.number + 1):
        if not "".join(cells).strip() or cells == header.cells:
            continue
        if len(rows) == MAX_ROWS:
            raise Invalid(f"{name} has too many rows: the limit is {MAX_ROWS:,}.")
        if extra := "".join(cells[len(columns) :]).strip():
            problems.add(
                f"Row {number}",
                f'"{shorten(extra, 40)}" stands under no header. Add a header, or, if a comma or '
                "semicolon has split a cell, put quotes around that cell.",
            )
        rows.append(Row(number, dict(zip(columns, map(clean, cells), strict=False))))
    used = tuple(
        column
        for column, cell in zip(columns, header.cells, strict=True)
        if cell.strip() or any(row[column] for row in rows)
    )
    unknown = tuple(column for column in used if column not in known.values())
    return Table(name, used, tuple(rows), unknown)
