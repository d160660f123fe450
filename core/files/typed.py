"""Turning what people type into records. The record's own fields say how each value is to be read."""

import re
from collections.abc import Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from core.files.cells import as_text, name_key, read_number, read_whole_number, read_yes_no
from core.files.problems import Problems
from core.files.table import read_table
from core.files.upload import Upload
from core.files.yaml_text import Unquoted, as_json, load_yaml
from core.records.base import Record
from core.records.errors import Invalid

Shape = TypeVar("Shape", bound=Record)

_READERS = {bool: read_yes_no, int: read_whole_number, float: read_number}


def read_yaml_record(upload: Upload, shape: type[Shape]) -> Shape:
    """A YAML file as a record, with every text field exactly as typed."""
    data = load_yaml(upload)
    if not isinstance(data, dict):
        raise Invalid(f'{upload.name} must hold settings, one a line, as in "name: shop".')
    problems = Problems(upload.name)
    with problems.at(""):
        record = parse_typed(data, shape)
    problems.raise_if_any()
    return record


def read_rows(upload: Upload, shape: type[Shape]) -> list[Shape]:
    """A table with a column for each of the record's fields, as one record a row."""
    table, records = read_table(upload, required=list(shape.model_fields)), []
    problems = Problems(upload.name)
    for row in table.rows:
        with problems.at(row.place):
            records.append(shape.parse({field: row[field] for field in shape.model_fields}))
    problems.raise_if_any(table.passed_over)
    return records


def parse_typed(data: Mapping[str, Any], shape: type[Shape]) -> Shape:
    """`shape.parse`, forgiving about the case of names and choices, yes and no, and numbers."""
    reading = _Reading()
    try:
        record = shape.parse(reading.record(data, shape, ""))
    except Invalid as error:
        # A value that could not be read is still text, and its own cause is the clearer one.
        raise Invalid(fields=error.fields | reading.causes) from None
    if reading.causes:
        raise Invalid(fields=reading.causes)
    return record


class _Reading:
    def __init__(self) -> None:
        self.causes: dict[str, str] = {}

    def record(self, data: Mapping[str, Any], shape: type[Record], path: str) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for key, value in data.items():
            name, annotation = _fields(shape).get(name_key(key), (key, Any))
            if name in fields:
                self.causes[path + name] = "This is given twice. Keep one."
            # A field that is left empty gets its default.
            if not _is_blank(value) or NoneType in _kinds(annotation):
                fields[name] = self.value(value, annotation, path + name)
        return fields

    def value(self, value: Any, annotation: Any, path: str) -> Any:
        kinds = _kinds(annotation)
        if NoneType in kinds and _is_blank(value):
            return None
        for kind in kinds:
            origin, inner = get_origin(kind), get_args(kind)
            if isinstance(value, dict) and origin is dict:
                return {key: self.value(item, inner[1], f"{path}.{key}") for key, item in value.items()}
            if isinstance(value, dict) and isinstance(kind, type) and issubclass(kind, Record):
                return self.record(value, kind, f"{path}.")
            if isinstance(value, list) and origin in (tuple, list):
                return [self.value(item, inner[0], f"{path}.{place}") for place, item in enumerate(value)]
        try:
            return _single(value, kinds)
        except ValueError as error:
            self.causes[path] = str(error)
            return as_json(value)


def _single(value: Any, kinds: tuple[Any, ...]) -> Any:
    if isinstance(value, dict) and str in kinds:
        return _with_colon(value)
    if not isinstance(value, str):
        return as_text(value) if isinstance(value, bool) and kinds == (str,) else as_json(value)
    if choices := _choices(kinds):
        return choices.get(name_key(value), str(value))
    if str in kinds:
        return str(value)
    if get_origin(kinds[0]) is tuple:
        # One text for a whole list. No choice holds a comma, so there commas divide it.
        if choices := _choices(_kinds(get_args(kinds[0])[0])):
            return [choices.get(name_key(word), word.strip()) for word in re.findall(r"[^,;\n]+", value)]
        return str(value)
    return _READERS[kinds[0]](value) if kinds[0] in _READERS else as_json(value)


def _with_colon(pair: dict[str, Any]) -> str:
    """YAML takes the list item "Never say: sorry" for a setting and its value."""
    if len(pair) == 1:
        [(before, after)] = pair.items()
        if isinstance(after, Unquoted) and after:
            return f"{before}: {after}"
    raise ValueError("This must be text. If it holds a colon or braces, put quotes around it.")


def _is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, Unquoted) and not value)


@cache
def _fields(shape: type[Record]) -> dict[str, tuple[str, Any]]:
    if not shape.__pydantic_fields_complete__:
        shape.model_rebuild()
    return {name_key(name): (name, field.annotation) for name, field in shape.model_fields.items()}


def _kinds(annotation: Any) -> tuple[Any, ...]:
    """The types that a field allows."""
    if get_origin(annotation) is Annotated:
        return _kinds(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return tuple(kind for member in get_args(annotation) for kind in _kinds(member))
    return (annotation,)


def _choices(kinds: tuple[Any, ...]) -> dict[str, Any]:
    literals = (kind for kind in kinds if get_origin(kind) is Literal)
    return {name_key(str(choice)): choice for literal in literals for choice in get_args(literal)}
