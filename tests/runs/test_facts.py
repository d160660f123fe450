import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.records.agent import AgentSpec
from core.runs.diff import word_diff
from core.runs.edits import edits_between
from core.runs.facts import replaced_facts


def spec(body):
    return AgentSpec.parse({"settings": {"name": "shop"}, "articles": [{"title": "Terms", "body": body}]})


@pytest.mark.parametrize(
    ("old", "new", "facts"),
    [
        ("Return it within 30 days.", "Return it within 14 days.", [("30 days", "14 days")]),
        ("Un délai de 30\u00a0jours.", "Un délai de 14\u00a0jours.", [("30\u00a0jours", "14\u00a0jours")]),
        ("It costs €4.90 a parcel.", "It costs €5.90 a parcel.", [("€4.90", "€5.90")]),
        ("Paid in 5 working days.", "Paid in 3 working days.", [("5 working days", "3 working days")]),
        ("Return it within 30 days.", "Return it within 2 weeks.", [("30 days", "2 weeks")]),
        ("Return it within 30 days.", "Returns are accepted for 14 days only.", [("30 days", "14 days")]),
        ("You have a 30-day window.", "You have a 14-day window.", [("30-day", "14-day")]),
        (
            "Write to help@shop.example now.",
            "Write to care@shop.example now.",
            [("help@shop.example", "care@shop.example")],
        ),
        ("In 2 to 4 days.", "In 3 to 5 days.", [("2 to 4 days", "3 to 5 days")]),
        ("Call 01 23 45 67 89.", "Call 01 23 45 67 00.", [("01 23 45 67 89", "01 23 45 67 00")]),
        ("Open from 9:00 to 18:00.", "Open from 9:00 to 17:00.", [("18:00", "17:00")]),
        ("We close on Monday.", "We close on Tuesday.", [("Monday", "Tuesday")]),
        ("We are glad to help.", "We are happy to help.", []),
        ("Return it within 30 days.", "You have 30 days to return it.", []),
    ],
)
def test_what_counts_as_a_replaced_fact(old, new, facts):
    found = replaced_facts(spec(old), spec(new), edits_between(spec(old), spec(new)), [])
    assert [(fact.old, fact.new) for fact in found] == facts


@given(st.text("ab 1.\n"), st.text("ab 1.\n"))
def test_a_diff_holds_both_texts_whole(old, new):
    stretches = word_diff(old, new)
    assert ("".join(each.old for each in stretches), "".join(each.new for each in stretches)) == (old, new)
