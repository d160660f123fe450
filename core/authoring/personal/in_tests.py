"""Stand-ins in whole tests, so that a message and what is expected of its answer still agree."""

from collections.abc import Callable, Sequence

from core.records.errors import Invalid
from core.records.test import Test

# The others name tools, or are settings.
_WRITTEN_FIELDS = (
    "name",
    "customer",
    "goal",
    "success_criteria",
    "first_message",
    "script",
    "must_say",
    "must_not_say",
    "pattern",
    "customer_note",
    "tags",
)
_BY_TOOL = ("tool_results", "tool_failures")


def texts_of(tests: Sequence[Test]) -> list[str]:
    texts: list[str] = []

    def note(text: str) -> str:
        texts.append(text)
        return text

    for test in tests:
        _written_fields(test, note)
    return texts


def with_stand_ins(tests: Sequence[Test], replace: Callable[[str], str]) -> list[Test]:
    replaced = []
    for test in tests:
        written = _written_fields(test, replace)
        try:
            replaced.append(Test.parse({**dict(test), **written}))
        except Invalid as error:
            raise Invalid(f'With its stand-ins, "{written["name"]}" cannot be saved. {error}') from None
    return replaced


def _written_fields(test: Test, rewrite: Callable[[str], str]) -> dict[str, object]:
    written = {field: _rewritten(getattr(test, field), rewrite) for field in _WRITTEN_FIELDS}
    for field in _BY_TOOL:
        written[field] = {tool: _rewritten(said, rewrite) for tool, said in getattr(test, field).items()}
    return written


def _rewritten(value: object, rewrite: Callable[[str], str]) -> object:
    if isinstance(value, dict):
        return {rewrite(key): _rewritten(item, rewrite) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rewritten(item, rewrite) for item in value]
    if type(value) is int:
        # A tool's result may hold an order as a number.
        number = rewrite(str(value))
        return value if number == str(value) else number
    return rewrite(value) if isinstance(value, str) else value
