"""promptfoo's simulated-user configuration as tests."""

import re
from typing import Any

from core.files.cells import as_text, read_whole_number
from core.files.other_tools import WHAT_IMPORTS, Converted, with_criteria
from core.files.table import Row, Table, quoted
from core.files.upload import Upload
from core.records.base import Json
from core.records.errors import Invalid
from core.records.test import Test
from core.records.text import counted, shorten

_ASSERTIONS = {
    **dict.fromkeys(["llm-rubric", "g-eval", "model-graded-closedqa"], "success_criteria"),
    **dict.fromkeys(["contains", "icontains", "contains-all", "icontains-all"], "must_say"),
    **dict.fromkeys(["not-contains", "not-icontains", "not-contains-any", "not-icontains-any"], "must_not_say"),
}
_DEFAULT_TURNS = 10
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")


def is_promptfoo(data: Any) -> bool:
    if isinstance(data, dict):
        return "tests" in data and bool({"providers", "prompts", "defaultTest"} & set(data))
    return isinstance(data, list) and any(isinstance(item, dict) and "vars" in item for item in data)


def from_promptfoo(upload: Upload, data: Any) -> Converted:
    config = data if isinstance(data, dict) else {"tests": data}
    conversion = _Conversion(upload, config)
    try:
        rows = tuple(conversion.row(number, test) for number, test in enumerate(config["tests"], 1))
    except (AttributeError, TypeError, ValueError):
        raise Invalid(
            f'{upload.name} is a promptfoo file whose tests are not all written out under "tests". '
            "Files that it points to are not opened: copy their tests into it."
        ) from None
    return with_criteria(Table(upload.name, (), rows), conversion.notices())


class _Conversion:
    def __init__(self, upload: Upload, config: Json) -> None:
        self._file = upload.name
        self._title = shorten(as_text(config.get("description")) or upload.stem, 70)
        self._defaults = config.get("defaultTest") or {}
        self._shortened = 0
        self._left_out: set[str] = set()

    def row(self, number: int, test: Json) -> Row:
        variables = {**(self._defaults.get("vars") or {}), **(test.get("vars") or {})}
        provider = test.get("provider") or self._defaults.get("provider")
        settings = (provider.get("config") if isinstance(provider, dict) else None) or {}
        brief = _filled(settings.get("instructions") or variables.get("instructions"), variables)
        if not brief or brief.startswith("file://"):
            raise Invalid(
                f"{self._file} is a promptfoo file, but test {number} does not hold the instructions of a "
                f"simulated user. {WHAT_IMPORTS}"
            )
        if "initialMessages" in {*variables, *settings}:
            self._left_out.add("initialMessages")
        turns = read_whole_number(as_text(settings.get("maxTurns", _DEFAULT_TURNS)))
        self._shortened += turns > _most_turns()
        values = {
            "name": shorten(as_text(test.get("description")), 80) or f"{self._title} {number}",
            "max_turns": min(turns, _most_turns()),
            **_customer_and_goal(brief),
            **self._checks([*(self._defaults.get("assert") or ()), *(test.get("assert") or ())], variables),
        }
        return Row(number, values, "Test")

    def _checks(self, assertions: list[Json], variables: Json) -> dict[str, list[str]]:
        checks: dict[str, list[str]] = {}
        for assertion in assertions:
            kind, value = as_text(assertion.get("type")), _filled(assertion.get("value"), variables)
            if kind not in _ASSERTIONS or value.startswith("file://"):
                self._left_out.add(kind)
            else:
                checks.setdefault(_ASSERTIONS[kind], []).append(value)
        return checks

    def notices(self) -> list[str]:
        notices = ["Read as promptfoo simulated users. Its prompts and providers are not used: your agent answers."]
        if self._shortened:
            tests = counted(self._shortened, "test")
            notices.append(f"Max turns was lowered to {_most_turns()}, the most here, for {tests}.")
        if self._left_out:
            notices.append(f"These have no equivalent here and were left out: {quoted(sorted(self._left_out))}.")
        return notices


def _filled(template: object, variables: Json) -> str:
    return _VARIABLE.sub(lambda found: as_text(variables.get(found[1], found[0])), as_text(template)).strip()


def _most_turns() -> int:
    return _limit("max_turns", "le")


def _limit(field: str, bound: str) -> int:
    return int(next(getattr(rule, bound) for rule in Test.model_fields[field].metadata if hasattr(rule, bound)))


def _customer_and_goal(brief: str) -> dict[str, str]:
    """promptfoo has one text for both. Its first sentence usually says who the customer is."""
    room = _limit("goal", "max_length")
    ends = (found.end() for found in re.finditer(r"[.!?][\"”»]?\s", brief))
    cut = next((end for end in ends if len(brief) - end <= room), 0)
    if len(brief) <= room and not re.match(r"(you are|you're|your name|vous êtes|tu es)\b", brief, re.IGNORECASE):
        cut = 0
    return {"customer": brief[:cut], "goal": brief[cut:]}
