"""Turning a form into a test of exact messages and required phrases, which needs no model."""

from core.authoring.advice import is_prohibition
from core.authoring.phrases import figures_in, quoted_in
from core.records.base import Json
from core.records.errors import Invalid
from core.records.test import Test

_IN_EXACT_TERMS = {
    "customer": ("script", "Write what the customer says, one message a line."),
    "success_criteria": (
        "must_say",
        "Give a phrase that the answer must or must not have, or the test could never fail.",
    ),
}


def as_exact(typed: Json) -> Json:
    """A form's fields, with exact messages and required phrases filled in from the rest where they are empty."""
    criteria = str(typed.get("success_criteria", "")).splitlines()

    def phrases(*, forbidden: bool) -> list[str]:
        lines = "\n".join(line for line in criteria if is_prohibition(line) == forbidden)
        return list(dict.fromkeys(quoted_in(lines) or ([] if forbidden else figures_in(lines))))

    opening = typed.get("first_message") or " ".join(str(typed.get("goal", "")).split())
    return {
        **typed,
        "script": typed.get("script") or opening,
        "first_message": typed.get("first_message", "") if typed.get("script") else "",
        "must_say": typed.get("must_say") or phrases(forbidden=False),
        "must_not_say": typed.get("must_not_say") or phrases(forbidden=True),
    }


def parse_exact(typed: Json) -> Test:
    """`Test.parse` for a form that leads with exact messages, where the criteria are folded away."""
    try:
        return Test.parse(typed)
    except Invalid as error:
        empty = {field for field in _IN_EXACT_TERMS if not typed[field].strip()}
        causes = (_IN_EXACT_TERMS[field] if field in empty else (field, cause) for field, cause in error.fields.items())
        raise Invalid(fields=dict(causes)) from None


def without_model(typed: Json) -> tuple[Test, Test | None]:
    """A test that runs with no model, and the whole of what was typed if anything had to be left out."""
    runnable = parse_exact({**typed, "success_criteria": "", "check_facts": False})
    if not runnable.exact_messages:
        raise Invalid(fields=dict([_IN_EXACT_TERMS["customer"]]))
    whole = Test.parse(typed)
    return runnable, whole if whole.needs_judge else None
