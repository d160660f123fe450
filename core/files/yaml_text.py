"""YAML, read within limits and without guessing what an unquoted word means."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from core.files.limits import MAX_DEPTH, MAX_FILE_BYTES, MAX_YAML_BYTES, MAX_YAML_VALUES
from core.files.upload import Upload, check_size
from core.records.errors import Invalid

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_JSON_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE](-[0-9]{1,3}|\+?[0-9]{1,2}))?")
# As in "Where is order #1042?".
_NUMBER_SIGN = re.compile(r" +#[A-Z]{0,3}-?\d")


class Unquoted(str):
    """A value typed without quotes. Only its field can tell whether `no` or `007` is text."""


def as_json(value: Any) -> Any:
    """For a value that may be anything: only true, false, null and plain numbers are not text."""
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_json(item) for item in value]
    if not isinstance(value, Unquoted):
        return value
    return json.loads(value) if _JSON_NUMBER.fullmatch(value) else _WORDS.get(value.lower(), str(value))


def load_yaml(upload: Upload) -> Any:
    """Dicts, lists and strings, and None for a setting that is null. Several documents in one file are refused."""
    check_size(upload.name, len(upload.data), MAX_YAML_BYTES)
    text = upload.text()
    builder, line = _Builder(text), 1
    try:
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            line = event.start_mark.line + 1 if event.start_mark else line
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else line
        raise Invalid(
            f"{upload.name}, line {line}: this cannot be read as YAML ({error.problem}). Use ordinary "
            "spaces, not tabs or no-break spaces, and put quotes around "
            "text that holds a colon or starts with a sign."
        ) from None
    except yaml.YAMLError:
        raise Invalid(f"{upload.name} holds a control character, which YAML does not allow.") from None
    except ValueError as error:
        raise Invalid(f"{upload.name}, line {line}: {error}") from None
    documents = [document for document in builder.documents if document != ""]
    if len(documents) > 1:
        raise Invalid(f'{upload.name} holds several parts, divided by "---". Keep one.')
    return documents[0] if documents else None


@dataclass
class _Node:
    """A value, with its size once every alias in it is written out."""

    value: Any
    anchor: str | None = None
    values: int = 1
    characters: int = 0
    depth: int = 0
    children: list[Any] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)


class _Builder:
    """Builds from the parser's events, because PyYAML's own builder can neither count nor stop early."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._open = [_Node([])]
        self._anchors: dict[str, _Node] = {}
        self.documents = self._open[0].children

    def take(self, event: yaml.Event) -> None:
        if isinstance(event, yaml.ScalarEvent):
            text = event.value if event.style or event.tag else Unquoted(event.value)
            if not event.style and event.end_mark and _NUMBER_SIGN.match(self._text, event.end_mark.index):
                raise ValueError('everything from "#" on would be lost as a comment. Put the text in quotes.')
            self._add(_Node(text, event.anchor, characters=len(text)))
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise ValueError(f"*{event.anchor} refers to nothing above it. If it is text, put it in quotes.")
            self._add(self._anchors[event.anchor])
        elif isinstance(event, yaml.CollectionStartEvent):
            self._open.append(_Node({} if isinstance(event, yaml.MappingStartEvent) else [], event.anchor))
            self._check(self._open[-1])
        elif isinstance(event, yaml.CollectionEndEvent):
            node = self._open.pop()
            node.value = _mapping(node.children) if isinstance(node.value, dict) else node.children
            self._add(node)

    def _add(self, node: _Node) -> None:
        parent = self._open[-1]
        if isinstance(parent.value, dict) and len(parent.children) % 2 == 0:
            if not isinstance(node.value, str):
                raise ValueError("text that starts with a bracket or a brace needs quotes around it.")
            if isinstance(node.value, Unquoted) and node.value.startswith("\u00a0"):
                raise ValueError("this is indented with no-break spaces. Type ordinary ones.")
            if node.value in parent.keys:
                raise ValueError(f'"{node.value}" is given twice. Keep one.')
            parent.keys.add(node.value)
        if node.anchor:
            self._anchors[node.anchor] = node
        parent.children.append(node.value)
        parent.values += node.values
        parent.characters += node.characters
        parent.depth = max(parent.depth, node.depth + 1)
        self._check(parent)

    def _check(self, node: _Node) -> None:
        if len(self._open) + node.depth > MAX_DEPTH:
            raise ValueError(f"this is nested too deeply: the limit is {MAX_DEPTH} levels.")
        if node.values > MAX_YAML_VALUES or node.characters > MAX_FILE_BYTES:
            raise ValueError(f"this holds too much, counting its aliases: the limit is {MAX_YAML_VALUES:,} values.")


def _mapping(children: list[Any]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if key == "<<" and isinstance(key, Unquoted):
            for defaults in value if isinstance(value, list) else [value]:
                if not isinstance(defaults, dict):
                    raise ValueError('"<<" must be followed by settings to copy.')
                mapping = defaults | mapping
        else:
            # In a list, as in "must_not_say: [null]", it stays a word.
            mapping[str(key)] = None if isinstance(value, Unquoted) and value.lower() in ("null", "~") else value
    return mapping


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = None
        if re.search("[\x85\u2028\u2029]", text) or as_json(Unquoted(text)) != text:
            style = '"'
        elif "\n" in text:
            style = "|"
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def write_yaml(data: object) -> bytes:
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=110).encode()
