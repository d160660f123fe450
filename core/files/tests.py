"""Tests as CSV, Excel, YAML and JSON."""

import json
import re
from collections.abc import Sequence
from typing import Any, Literal, get_origin

from core.files.bullets import ListStyle, read_list, write_list
from core.files.cells import name_key
from core.files.json_text import parse_json
from core.files.other_tools import from_other_tool, refuse_botium
from core.files.problems import Problems
from core.files.promptfoo import from_promptfoo, is_promptfoo
from core.files.sheets import Cell, write_table
from core.files.table import DATA_TYPES, Row, Table, load_data, read_table, table_of
from core.files.typed import parse_typed
from core.files.upload import Upload
from core.files.yaml_text import write_yaml
from core.records.base import Json, Record
from core.records.errors import Invalid
from core.records.handoff import TRIGGER_LABELS
from core.records.test import LABELS, MAX_TESTS, Test
from core.records.text import fold

TestFormat = Literal["csv", "xlsx", "yaml", "json"]

_FIELDS = tuple(dict.fromkeys([*LABELS, *Test.model_fields]))
_ALWAYS_WRITTEN = ("name", "customer", "goal", "success_criteria", "first_message", "max_turns")
_ALIASES = {
    "name": ("test", "test name", "nom"),
    "customer": ("client",),
    "goal": ("objectif",),
    "success_criteria": ("criteria", "critères", "critères de réussite"),
    "first_message": ("premier message", "question"),
    "max_turns": ("maximum turns",),
    "tags": ("tag",),
}
# "Expected answer" is no alias: it could be words to find or a meaning to judge, and a guess would give wrong verdicts.
_ADVICE = (
    'Each test needs a "Name", and a "First message" or else a "Customer" and "Goal". Put what you expect under '
    '"Must say" (these exact words) or "Success criteria" (a model judges the meaning). '
    "The test form's other labels work as headers too."
)
_COLUMNS = {field: (LABELS.get(field, field), *_ALIASES.get(field, ())) for field in _FIELDS}
_LIST_STYLES: dict[str, ListStyle] = {
    "success_criteria": "sentences",
    **dict.fromkeys(["must_use", "must_not_use", "tool_order", "tags"], "names"),
}
_HANDOFFS = {name_key(label): trigger for trigger, label in TRIGGER_LABELS.items()} | {
    **dict.fromkeys(["no", "non", "false", "nohandoff"], "none"),
    **dict.fromkeys(["yes", "oui", "true"], "any"),
}
# What Excel makes of a cell that starts with a dash, in English and French.
_FORMULA_ERRORS = ("#NAME?", "#NOM?", "#VALUE!", "#VALEUR!", "#REF!", "#ERROR!")
_TOOL_LINE = re.compile(r"[\w-]+: \S+( \S+)*")


class TestFile(Record):
    tests: tuple[Test, ...]
    notices: tuple[str, ...] = ()


def read_tests(upload: Upload) -> TestFile:
    """All of the file's tests, or Invalid with the row, column and cause of every problem."""
    table, notices = _test_table(upload)
    if len(table.rows) > MAX_TESTS:
        raise Invalid(f"{upload.name} has {len(table.rows):,} tests: the limit is {MAX_TESTS:,}.")
    problems, tests = Problems(upload.name), []
    first_with_name: dict[str, Row] = {}
    for row in table.rows:
        with problems.at(row.place):
            tests.append(_test(row))
        if row["name"] and (first := first_with_name.setdefault(fold(row["name"]), row)) is not row:
            problems.add(f"{row.place}, Name", f"{first.place} has the same name. Each test needs its own.")
    problems.raise_if_any(table.passed_over)
    return TestFile(tests=tuple(tests), notices=notices)


def _test_table(upload: Upload) -> tuple[Table, tuple[str, ...]]:
    refuse_botium(upload)
    if upload.suffix in DATA_TYPES:
        data = load_data(upload)
        if is_promptfoo(data):
            return from_promptfoo(upload, data)
        table = table_of(upload.name, data, _COLUMNS, _ADVICE)
    else:
        table = read_table(upload, _COLUMNS, advice=_ADVICE)
    if converted := from_other_tool(table):
        return converted
    if table.columns:
        table.require("name")
    elif upload.data.strip() != b"[]":
        raise Invalid(f"{upload.name} is empty.")
    return table, table.notices


def _test(row: Row) -> Test:
    try:
        fields = {field: _from_cell(field, row.values[field]) for field in _FIELDS if row[field]}
        return parse_typed(fields, Test)
    except Invalid as error:
        raise Invalid(fields={_label(path): cause for path, cause in error.fields.items()}) from None


def _label(path: str) -> str:
    field = path.partition(".")[0]
    return LABELS.get(field, field)


def _from_cell(field: str, value: Any) -> Any:
    if field == "expect_handoff":
        return _HANDOFFS.get(name_key(str(value)), value)
    if not isinstance(value, str):
        return value
    if value in _FORMULA_ERRORS:
        cause = f"The spreadsheet took this text for a formula and saved {value}. Type it again after an apostrophe."
        raise Invalid(fields={field: cause})
    kind = get_origin(Test.model_fields[field].annotation)
    if kind is dict and value.lstrip().startswith("{"):
        try:
            return parse_json(value)
        except Invalid as error:
            raise Invalid(fields={field: str(error)}) from None
        except ValueError:
            raise Invalid(fields={field: "This starts with a brace, but cannot be read as JSON."}) from None
    if kind is tuple:
        return read_list(value, _LIST_STYLES.get(field, "exact"))
    return value


def write_tests(tests: Sequence[Test], format: TestFormat) -> bytes:
    """`read_tests` gives the same tests back."""
    items = [_without_defaults(test) for test in tests]
    if format == "json":
        return json.dumps(items, ensure_ascii=False, indent=2).encode() + b"\n"
    if format == "yaml":
        return write_yaml(items)
    used = {*_ALWAYS_WRITTEN, *(field for item in items for field in item)}
    columns = [field for field in _FIELDS if field in used]
    return write_table(columns, ([_to_cell(field, item.get(field)) for field in columns] for item in items), format)


def _without_defaults(test: Test) -> Json:
    given = test.model_dump(mode="json", exclude_defaults=True)
    return {field: given[field] for field in _FIELDS if field in given}


def _to_cell(field: str, value: Any) -> Cell:
    if isinstance(value, dict):
        lines = [f"{tool}: {said}" for tool, said in value.items() if isinstance(said, str) and ":" not in tool]
        plain = len(lines) == len(value) and all(map(_TOOL_LINE.fullmatch, lines))
        return "\n".join(lines) if plain else json.dumps(value, ensure_ascii=False)
    return write_list(value, _LIST_STYLES.get(field, "exact")) if isinstance(value, list) else value
