"""Which runs count as a check, and what later checks still say."""

from datetime import timedelta

import pytest

from core.records.base import now
from core.workspace import jobs, overview
from pages.parts.run_controls import state_of_checking
from tests.fakes.provider import failure, in_turn
from tests.history import Past
from tests.support import asks

ARTICLES = {"Returns": "Return it within 30 days.", "Exchanges": "Exchange it within 30 days.", "Gifts": "Wrapped."}
SCRIPTED, JUDGED = asks("Gifts", "gifts", must_say="wrapped"), asks("Polite", "gifts", success_criteria="Is polite")
STANDS = '"30 days" still stands in 1 article.'


def state(agent):
    return state_of_checking(overview.standing(agent.actor, agent.id))


@pytest.mark.parametrize("clean_run_first", [False, True])
def test_a_test_that_always_errs_neither_hides_edits_nor_keeps_them_unchecked(shop, clean_run_first):
    agent = shop([SCRIPTED], ARTICLES, kind="faq")
    if clean_run_first:
        agent.run()
    agent.add_tests(JUDGED)
    assert agent.run().run.tally.errors == 1
    agent.write("Returns", "Return it within 14 days.")
    assert state(agent).startswith("1 article changed since the last check.")
    assert STANDS in agent.run(changed=True).headline
    assert state(agent) == "No changes since the last check, just now. The last check had 1 error."


@pytest.mark.parametrize("erring", ["a", "ab"])
def test_an_outage_is_no_check_however_often_it_comes(shop, connected, monkeypatch, erring):
    past = Past.create(shop, connected, monkeypatch, "ab")
    past.run()
    past.shop.set(instructions="Be brief.")
    past.add("c")
    for _ in range(2):
        past.run(erring=erring + "c")
        assert "The instructions changed since the last check. 1 test added" in state(past.shop)
        assert "The latest run does not count as a check, because of its errors." in state(past.shop)


def test_nor_is_one_that_hits_only_tests_that_never_had_a_verdict(shop, connected, monkeypatch):
    past = Past.create(shop, connected, monkeypatch, "a")
    past.run()
    past.shop.set(instructions="Be brief.")
    past.add("b")
    for _ in range(2):
        past.run(erring="b")
        assert state(past.shop).startswith("The instructions changed")


def test_a_test_of_a_tool_that_was_removed_does_not_block_every_later_check(shop, connected):
    agent = shop(
        [asks("Glad", must_say="glad"), asks("No refund", must_not_use="refund")], actions=[{"name": "refund"}]
    )
    assert agent.run().run.complete
    agent.set(actions=[])
    agent.run(changed=True)
    assert state(agent) == "No changes since the last check, just now. The last check had 1 error."


def test_edits_are_noticed_after_a_first_run_of_nothing_but_errors(shop, connected, monkeypatch):
    past = Past.create(shop, connected, monkeypatch, "a", articles=ARTICLES)
    past.run(erring="a")
    past.shop.write("Returns", "Return it within 14 days.")
    past.run(erring="a")
    assert state(past.shop).startswith("1 article changed since the first run.")
    assert STANDS in past.shop.finish(past.run()).headline


@pytest.fixture
def half_edited(shop):
    agent = shop([SCRIPTED], ARTICLES, kind="faq")
    agent.run()
    agent.write("Returns", "Return it within 14 days.")
    assert STANDS in agent.run(changed=True).headline
    return agent


def test_a_replaced_fact_shows_in_later_checks_in_the_places_where_it_stood(half_edited):
    half_edited.write("Warranty", "Repairs take 30 days.")
    half_edited.add_tests(asks("Wrapping", "gifts", must_say="wrapped"))
    assert half_edited.run(tests=["Gifts"]).stale_facts == []
    for request in ({"changed": True}, {}):
        report = half_edited.run(**request)
        assert (STANDS in report.headline, report.tone) == (True, "unsure")


def test_a_fact_that_is_replaced_twice_is_still_followed(half_edited):
    half_edited.write("Returns", "Return it within 7 days.")
    [fact] = half_edited.run(changed=True).stale_facts
    assert (fact.old, fact.new) == ("30 days", "7 days")


@pytest.mark.parametrize(
    ("title", "body"), [("Exchanges", "No exchanges."), ("Returns", ARTICLES["Returns"]), ("Returns", "No returns.")]
)
def test_a_replaced_fact_goes_once_either_side_is_put_right(half_edited, title, body):
    half_edited.write(title, body)
    assert half_edited.run(changed=True).stale_facts == []


def test_a_replaced_fact_is_let_go_after_four_weeks(half_edited, monkeypatch):
    for days, tone in ((27, "unsure"), (29, "good")):
        monkeypatch.setattr(jobs, "now", lambda days=days: now() + timedelta(days=days))
        assert half_edited.run(changed=True).tone == tone


def test_a_check_that_runs_out_of_credit_while_confirming_is_still_a_check(shop, connected):
    connected.on["agent"] = "Wrapped."
    agent = shop([SCRIPTED], ARTICLES, kind="llm")
    agent.run()
    agent.write("Returns", "Return it within 14 days.")
    agent.set(instructions="Be brief.")
    connected.on["agent"] = in_turn("No.", failure(402))
    report = agent.run(changed=True)
    assert "no credit" in report.run.stop_reason
    assert [fact.old for fact in report.stale_facts] == ["30 days"]
    assert state(agent).startswith("No changes since the last check")
