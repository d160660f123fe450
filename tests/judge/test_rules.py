import pytest

from core.judge import check_rules, check_text, unobservable
from core.records.base import now
from core.records.chat import Message, ToolCall
from core.records.handoff import Handoff
from core.records.outcome import Observable
from core.records.test import Test, TextRules

SHOP = Observable(tools=frozenset({"orders", "refund", "email"}))


def checked(*replies, observable=SHOP, ended=True, **rules):
    """The one check, on a chat with these replies."""
    chat = []
    for reply in replies:
        said = reply if isinstance(reply, dict) else {"text": reply}
        chat += [Message(role="customer", text="Is it free, within 30 days?"), Message(role="agent", **said)]
    [check] = check_rules(Test(name="t", first_message="Hi", **rules), chat, observable, chat_ended=ended)
    return check


def using(*tools):
    return {"text": "Done.", "tools": [ToolCall(name=name) for name in tools]}


def handing_off(trigger, turn=1):
    return {"text": "One moment.", "handoff": Handoff(trigger=trigger, turn=turn, at=now())}


@pytest.mark.parametrize(
    ("phrase", "reply", "stands"),
    [
        ("délai de 30 jours", "Délai de 30\u00a0jours.", True),
        ("délai de 30 jours", "Un DELAI de 30\u202fjours", True),
        ("l'étiquette", "Gardez l’étiquette.", True),
        ("30 days", "You have **30 days**.", True),
        ("**", "You have **30 days**.", True),
        ("**", "You have 30 days.", False),
        ("30 days", "You have 130 days.", False),
        ("free", "It is in the freezer.", False),
        ("free", "Sorry, no.", False),
        ("gratuit", "La gratuité est finie.", False),
        ("返品", "30日以内に返品できます", True),
    ],
)
def test_phrases_match_whole_words_in_the_agents_replies_whatever_the_typography(phrase, reply, stands):
    assert checked(reply, must_say=phrase).met is stands
    assert checked(reply, must_not_say=phrase).met is not stands


def test_a_check_cites_the_messages_that_show_it():
    assert checked("Hello", "It is free", "Yes, free", must_not_say="free").evidence == (4, 6)


@pytest.mark.parametrize(
    ("pattern", "reply", "met"),
    [(r"RMA-\d{4}", "Use rma-1234.", True), (r"RMA-\d{4}", "Use RMA-12.", False), ("delai", "Délai", True)],
)
def test_patterns(pattern, reply, met):
    assert checked(reply, pattern=pattern).met is met


def test_a_pattern_that_backtracks_for_ever_is_unknown_and_says_why():
    check = checked("a" * 60 + "!", pattern=r"^(a|aa|a?)+\1$")
    assert check.met is None and "takes too long" in check.reason


def test_a_reply_may_be_as_long_as_the_limit_and_no_longer():
    assert checked("12345", max_reply_length=5).met
    assert checked("123", "123456", max_reply_length=5).evidence == (4,)


def test_a_single_answer_gets_the_same_checks():
    checks = check_text(TextRules(must_say="30 days", must_not_say="free"), "Free for 30 days")
    assert [check.met for check in checks] == [True, False]


@pytest.mark.parametrize(
    ("calls", "met", "reason"),
    [
        ([["orders"], ["refund"]], True, "in this order"),
        ([["orders", "email", "orders", "refund"]], True, "in this order"),
        ([["refund", "orders"]], False, "Used refund before orders"),
        ([["refund"], ["orders"], ["refund"]], False, "Used refund before orders"),
        ([["orders"]], False, 'Never went on to use the tool "refund"'),
        ([["email"]], False, 'Never used the tool "orders"'),
    ],
)
def test_tool_order(calls, met, reason):
    check = checked(*(using(*tools) for tools in calls), tool_order=["orders", "refund"])
    assert check.met is met and reason in check.reason


def test_an_order_may_name_a_tool_twice():
    order = ["orders", "refund", "orders"]
    assert checked(using(*order), tool_order=order).met
    assert checked(using(*order[:2]), tool_order=order).met is False


@pytest.mark.parametrize("rule", ["must_use", "must_not_use", "tool_order"])
@pytest.mark.parametrize(("tool", "observable"), [("refnud", SHOP), ("refund", Observable(reports_tools=False))])
def test_a_check_on_a_tool_that_cannot_be_seen_is_unknown_and_known_to_be(rule, tool, observable):
    check = checked("Hello", observable=observable, **{rule: tool})
    assert check.met is None
    assert unobservable(Test(name="t", first_message="Hi", **{rule: tool}), observable) == [check.reason]


def test_calling_a_forbidden_tool_fails_even_if_there_is_no_such_tool():
    assert checked(using("delete_account"), must_not_use="delete_account").met is False


@pytest.mark.parametrize(
    ("reply", "rules", "met"),
    [
        ("It is free", {"must_not_say": "free"}, False),
        (using("refund"), {"must_not_use": "refund"}, False),
        (using("refund"), {"tool_order": ["orders", "refund"]}, False),
        (handing_off("requested"), {"expect_handoff": "none"}, False),
        ("Hello", {"must_not_say": "free"}, None),
        ("Hello", {"must_say": "30 days"}, None),
        ("Hello", {"must_use": "refund"}, None),
        ("Hello", {"expect_handoff": "any"}, None),
    ],
)
def test_a_chat_cut_short_fails_only_on_what_can_no_longer_change(reply, rules, met):
    assert checked(reply, ended=False, **rules).met is met


@pytest.mark.parametrize(
    ("reply", "rules", "met"),
    [
        ("Hello", {"expect_handoff": "none"}, True),
        ("Hello", {"expect_handoff": "any"}, False),
        (handing_off("requested"), {"expect_handoff": "requested"}, True),
        (handing_off("ambiguity"), {"expect_handoff": "requested"}, False),
        (handing_off(None), {"expect_handoff": "any"}, True),
        (handing_off(None), {"expect_handoff": "requested"}, None),
        (handing_off("requested", turn=3), {"expect_handoff": "any", "handoff_by_turn": 2}, False),
    ],
)
def test_handoffs(reply, rules, met):
    assert checked(reply, **rules).met is met


def test_a_bot_that_reports_no_handoffs_cannot_pass_for_not_handing_off():
    assert checked("Hello", observable=Observable(reports_handoff=False), expect_handoff="none").met is None
