"""Every value is escaped by the templates, so what people and bots wrote stays text."""

import json
from collections.abc import Collection
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from core.records.chat import Transcript
from core.records.handoff import TRIGGER_LABELS
from core.records.outcome import VERDICT_LABELS
from core.records.text import listed
from core.runs.diff import word_diff

_TEMPLATES = Path(__file__).with_name("templates")
STYLE = (_TEMPLATES / "parts.css").read_text(encoding="utf-8")
_CONTEXT = 160


def _readable(value: object, indent: str = "") -> str:
    """A tool's arguments or result as "name: value" lines."""
    if isinstance(value, dict):
        return "".join(f"\n{indent}{key}: {_readable(item, indent + '  ')}" for key, item in value.items())
    if isinstance(value, list):
        return "".join(f"\n{indent}- {_readable(item, indent + '  ')}" for item in value)
    return value if isinstance(value, str) else json.dumps(value)


def _abridged(text: str) -> str:
    """Unchanged text, down to what shows where a change is."""
    return text if len(text) <= 3 * _CONTEXT else f"{text[:_CONTEXT]} […] {text[-_CONTEXT:]}"


_environment = Environment(
    loader=FileSystemLoader(_TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.filters.update(readable=_readable, abridged=_abridged, listed=listed)
_environment.globals.update(word_diff=word_diff, triggers=TRIGGER_LABELS, verdicts=VERDICT_LABELS)


def render(template: str, **values: object) -> str:
    return _environment.get_template(template).render(values)


def chat_html(transcript: Transcript, cited: Collection[int] = (), start: int = 0) -> str:
    """`cited` holds message numbers, from 1. Messages before index `start` are left out."""
    return render("chat.html", transcript=transcript, cited=cited, start=start)


def diff_html(old: str, new: str) -> str:
    return render("diff.html", old=old, new=new)
