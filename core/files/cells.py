"""Single values as people type them. Each reader raises ValueError with a cause to show."""

import json
import re
import unicodedata
from functools import lru_cache

from core.records.text import fold, shorten

_YES = {"yes", "y", "true", "1", "on", "x", "✓", "✔", "oui", "o", "vrai", "ja", "wahr", "si", "verdadero"}
_NO = {"no", "n", "false", "0", "off", "non", "faux", "nein", "falsch", "falso"}

_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_PLAIN = re.compile(r"[+-]?(?:\d{1,18}(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d{1,2})?")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The form in which headers and settings are compared: "Max turns", "max_turns" and "maxTurns" agree."""
    return "".join(filter(str.isalnum, fold(name)))


def as_text(value: object) -> str:
    """A value from JSON or YAML as a table's cell would hold it."""
    if value is None or isinstance(value, str):
        return str(value or "")
    if isinstance(value, float):
        return str(value)
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return "\n".join(map(as_text, value))
    return json.dumps(value, ensure_ascii=False)


def read_yes_no(text: str) -> bool:
    word = fold(text).rstrip(".")
    if word not in _YES | _NO:
        raise ValueError(f'This must be yes or no, not "{shorten(text, 40)}".')
    return word in _YES


def read_number(text: str) -> float:
    """Takes "0,5" and "1 200.50". Refuses "1,200", which countries read differently."""
    number = _digits(text)
    if grouped := _GROUPED.fullmatch(number):
        bare = number.replace(grouped[1], "")
        if len(re.findall("[.,]", number)) == 1:
            raise ValueError(f'"{number}" can be read in two ways. Write {bare}, or {number}0 if those are decimals.')
        number = bare
    if not _PLAIN.fullmatch(number):
        raise ValueError(f'This must be a number, not "{shorten(text, 40)}".')
    return float(number.replace(",", "."))


def read_whole_number(text: str) -> int:
    """Takes "6.0" as a spreadsheet writes it, and "5,000": a whole number has no three decimals."""
    number = _digits(text)
    if grouped := _GROUPED.fullmatch(number):
        number = number.replace(grouped[1], "")
    if not _PLAIN.fullmatch(number) or not (value := float(number.replace(",", "."))).is_integer():
        raise ValueError(f'This must be a whole number, not "{shorten(text, 40)}".')
    return int(value)


def _digits(text: str) -> str:
    return _SPACED_THOUSANDS.sub("", unicodedata.normalize("NFKC", text).strip().replace("−", "-"))
