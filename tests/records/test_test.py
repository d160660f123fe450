import pytest

from core.records.errors import Invalid
from core.records.test import Test

GOOD = {"name": "Returns", "first_message": "Hello", "must_say": "30 days"}


@pytest.mark.parametrize(
    ("change", "field", "cause"),
    [
        ({"must_say": " \n"}, "success_criteria", "at least one criterion"),
        ({"name": " "}, "name", "required"),
        ({"first_message": ""}, "customer", "Describe the customer"),
        ({"customer": "x" * 1001}, "customer", "At most 1,000 characters; this has 1,001"),
        ({"success_criteria": "x\n" * 501}, "success_criteria", "At most 1,000"),
        ({"first_message": "x" * 501}, "first_message", "At most 500"),
        ({"max_turns": 9}, "max_turns", "8"),
        ({"pattern": "("}, "pattern", "cannot be read"),
        ({"pattern": "((a{999}){999}){999}"}, "pattern", "too many times"),
        ({"expect_handoff": "maybe"}, "expect_handoff", "one of"),
        ({"tool_results": "late"}, "tool_results", "one tool a line"),
    ],
)
def test_a_bad_test_is_refused_with_its_field_and_cause(change, field, cause):
    with pytest.raises(Invalid) as refusal:
        Test.parse(GOOD | change)
    assert cause in refusal.value.fields[field]


def test_a_first_message_alone_is_a_script_of_one_line():
    assert Test.parse(GOOD).exact_messages == ("Hello",)
    assert Test.parse(GOOD | {"goal": "A refund"}).exact_messages == ()
