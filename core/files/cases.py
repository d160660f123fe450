"""A suite's cases as a table: from a file, or from the grid on the screen."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

from core.files.cells import read_number, read_yes_no
from core.files.problems import Problems
from core.files.sheets import SheetFormat, write_table
from core.files.table import Row, quoted, read_table
from core.files.upload import Upload
from core.records.errors import Invalid
from core.records.suite import MAX_CASES, Case, OutputField, SuiteSettings, as_written, choice_key
from core.records.text import counted, shorten

_ALIASES = {"input": ("text", "message", "question", "query"), "holdout": ("held out", "heldout")}
_PHRASES = ("must_say", "must_not_say")
_THREE_DECIMALS = re.compile(r"-?\d+\.\d{3}")


@dataclass(frozen=True)
class CaseFile:
    cases: tuple[Case, ...]
    notices: tuple[str, ...] = ()


def case_columns(settings: SuiteSettings) -> list[str]:
    return ["input", *settings.output, *(_PHRASES if settings.text_fields else ())]


def read_cases(upload: Upload, settings: SuiteSettings) -> CaseFile:
    columns = {
        **dict.fromkeys(case_columns(settings), ()),
        **{name: (f"expected {name}",) for name in settings.output},
        **_ALIASES,
    }
    table = read_table(upload, columns, ["input"])
    if len(table.rows) > MAX_CASES:
        raise Invalid(f"{upload.name} has too many cases: the limit is {MAX_CASES:,}.")
    # Only in text is "1.250" in doubt: other formats know a number from a word.
    rows = table.rows if upload.suffix in ("csv", "tsv", "txt", "") else _with_numbers(table.rows, settings)
    read = cases_in_rows(upload.name, rows, settings, table.passed_over)
    unchecked = [name for name, f in settings.output.items() if name not in table.columns and not f.checks_every_answer]
    if unchecked and read.cases and all(map(settings.why_unusable, read.cases)):
        table.require(*unchecked)
    lacking = [f"{upload.name} has no column for {quoted(unchecked)}, so that is not checked."] * bool(unchecked)
    return CaseFile(read.cases, (*table.notices, *lacking, *read.notices))


def cases_in_rows(source: str, rows: Iterable[Row], settings: SuiteSettings, passed_over: str = "") -> CaseFile:
    """All or nothing. Each refusal names its row."""
    problems, repeated = Problems(source), 0
    found: dict[str, tuple[Row, Case]] = {}
    for row in rows:
        with problems.at(row.place):
            case = case_in(row, settings)
            first_row, first = found.setdefault(case.key, (row, case))
            if first.but(input=case.input) != case:
                raise ValueError(f"{first_row.place} has the same input, and differs from this one. Keep one.")
            repeated += first_row is not row
    problems.raise_if_any(passed_over)
    cases = tuple(case for _, case in found.values())
    blank = sum(bool(settings.why_unusable(case)) for case in cases)
    notices = {
        f"{source}: {counted(repeated, 'row')} only repeated an earlier one.": repeated,
        f"{source}: {counted(blank, 'case')} with no expected value will not be run.": blank,
    }
    return CaseFile(cases, tuple(notice for notice, applies in notices.items() if applies))


def grid_changes(
    opened: Sequence[Case], typed: Iterable[Mapping[str, object]], settings: SuiteSettings
) -> tuple[list[Case], list[Case]]:
    """The cases that were typed or edited in a grid of `opened`, and those that are no longer there as they were."""
    gone = {tuple(cells_of(case, settings).values()): case for case in opened}
    columns, edited, kept = case_columns(settings), [], {}
    for number, values in enumerate(typed, 1):
        # An empty cell comes back as None, or as NaN.
        cells = tuple(cell if isinstance(cell := values.get(column), str) else "" for column in columns)
        if case := gone.pop(cells, None):
            kept[case.key] = number
        elif "".join(cells).strip():
            edited.append(Row(number, dict(zip(columns, cells, strict=True))))
    put = cases_in_rows("The grid", edited, settings).cases
    if twice := [kept[case.key] for case in put if case.key in kept]:
        raise Invalid(f"Another row has the same input as row {twice[0]}. Keep one.")
    return _still_working(put, gone.values(), settings), list(gone.values())


def _still_working(put: Sequence[Case], gone: Iterable[Case], settings: SuiteSettings) -> list[Case]:
    """A reworded case has been seen, so the held-out share must not take it. Added rows come after edited ones."""
    old_keys, new_keys = {case.key for case in gone}, [case.key for case in put]
    reworded = [key for key in new_keys if key not in old_keys][: len(old_keys - set(new_keys))]
    seen = set(reworded if settings.holdout else ())
    return [case.but(holdout=False) if case.key in seen else case for case in put]


def case_in(row: Row, settings: SuiteSettings) -> Case:
    expected, holdout, causes = {}, None, {}
    for name in filter(row.__getitem__, [*settings.output, "holdout"]):
        try:
            if name == "holdout":
                holdout = read_yes_no(row[name])
            else:
                expected[name] = _expected(settings.output[name], row, name)
        except ValueError as error:
            causes[name] = str(error)
    if causes:
        raise Invalid(fields=causes)
    phrases = {name: row[name] for name in _PHRASES if settings.text_fields}
    return Case.parse({"input": row["input"], "expected": expected, "holdout": holdout, **phrases})


def cells_of(case: Case, settings: SuiteSettings) -> dict[str, str]:
    """What `case_in` reads back as the same case, by column. The held-out mark is left to the caller."""
    cells = {"input": case.input, **{name: "\n".join(getattr(case, name)) for name in _PHRASES}}
    for name, field in settings.output.items():
        value = case.expected.get(name, "")
        in_doubt = field.type == "number" and _THREE_DECIMALS.fullmatch(value)
        cells[name] = f"{value}0" if in_doubt else value
    return {column: cells[column] for column in case_columns(settings)}


def write_cases(cases: Sequence[Case], settings: SuiteSettings, format: SheetFormat) -> bytes:
    rows = ([*cells_of(case, settings).values(), case.holdout] for case in cases)
    return write_table([*case_columns(settings), "holdout"], rows, format)


def _with_numbers(rows: Iterable[Row], settings: SuiteSettings) -> Iterable[Row]:
    numbers = [name for name, field in settings.output.items() if field.type == "number"]
    for row in rows:
        sure = {name: float(row[name]) for name in numbers if _THREE_DECIMALS.fullmatch(row[name])}
        yield Row(row.number, {**row.values, **sure}, row.unit)


def _expected(field: OutputField, row: Row, name: str) -> str:
    typed = row[name]
    match field.type:
        case "boolean":
            return as_written(read_yes_no(typed))
        case "number":
            return as_written(value if isinstance(value := row.values[name], float) else read_number(typed))
        case "text":
            return typed
    by_key = _by_key(field.choices)
    if choice := by_key.get(choice_key(typed)):
        return choice
    close = get_close_matches(choice_key(typed[:100]), by_key, 1, 0.75)
    hint = f' Did you mean "{by_key[close[0]]}"?' if close else ""
    raise ValueError(f'"{shorten(typed, 60)}" is not one of the choices. They are {quoted(field.choices, 8)}.{hint}')


@lru_cache(maxsize=64)
def _by_key(choices: tuple[str, ...]) -> dict[str, str]:
    return {choice_key(choice): choice for choice in choices}
