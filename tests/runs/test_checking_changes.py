import itertools

import pytest
from aiohttp import web

from core.records.limits import Limits
from core.records.review import Opinion
from core.records.trend import Scope
from core.workspace import agents, follow_ups, limits, reports, reviews, runs, tests, trends
from tests.fakes.provider import FakeProvider, failure, in_turn, tool_call
from tests.fakes.server import LoopbackServer
from tests.support import asks

ARTICLES = {"Returns": "Return an item within 30 days.", "Shipping": "Shipping is free.", "Gifts": "We wrap gifts."}
TESTS = [asks("Return window", "Can I return an item?", must_say="30 days"), asks("Free", "Shipping?", must_say="free")]
EDITED = "Return an item within 14 days."


def quotes_its_articles(call):
    return call.body["messages"][0]["content"].rpartition("\n")[2]


@pytest.fixture(params=["faq", "llm"])
def checked(request, shop, connected):
    connected.on["agent"] = quotes_its_articles
    agent = shop(TESTS, ARTICLES, kind=request.param)
    assert agent.run().headline == "All 2 tests passed."
    connected.calls.clear()
    return agent


def test_the_edit_is_named_the_rest_is_carried_over_and_restoring_fixes_it(checked):
    checked.write("Returns", EDITED)
    assert [edit.title for edit in agents.unchecked_edits(checked.actor, checked.agent)] == ["Returns"]
    report = checked.run(changed=True)
    broke, other = report.tests
    assert (report.headline, report.tone) == ("1 test broke because of the edit to Returns.", "bad")
    assert (broke.carried_over, other.carried_over, report.run.tally.total) == (False, True, 2)
    assert agents.unchecked_edits(checked.actor, checked.agent) == []
    agents.undo(checked.actor, checked.id, broke.comparison.suspects[0], broke.comparison.baseline_version)
    report = checked.run(changed=True)
    assert (report.headline, report.tone) == ("All 2 tests passed. 1 test is fixed.", "good")


def test_only_chats_with_a_model_are_played_again_to_confirm(checked):
    checked.write("Returns", EDITED)
    played = sorted(result.purpose for result in checked.run(changed=True).tests[0].confirmations)
    assert set(played) == (set() if checked.agent.settings.kind == "faq" else {"old", "new"})


def test_an_earlier_break_still_counts_after_an_unrelated_edit(checked):
    checked.write("Returns", EDITED)
    checked.run(changed=True)
    checked.write("Gifts", "We wrap gifts in paper.")
    report = checked.run(changed=True)
    assert report.headline == "1 test is still failing from earlier. 1 changed article has no test."
    assert (report.tone, report.run.carried_over) == ("bad", 2)


def test_an_outdated_test_comes_prefilled_and_is_then_new_not_fixed(checked):
    checked.write("Returns", EDITED)
    report = checked.run(changed=True)
    facts = report.facts_expected_by("Return window")
    saved, updated = tests.with_facts_updated(checked.actor, checked.id, report.tests[0].comparison.test_id, facts)
    assert updated.must_say == ("14 days",)
    tests.save(checked.actor, checked.id, updated, saved)
    assert [test.comparison.change for test in checked.run(changed=True).tests] == ["new", "same"]


def test_a_deleted_article_and_one_that_crowds_it_out_are_found(checked):
    agents.update_articles(checked.actor, checked.id, [], remove=["shipping"])
    assert checked.run(changed=True).headline == "1 test broke because of the deletion of Shipping."
    if checked.agent.settings.kind == "faq":
        checked.write("Can I return an item", "You can return an item.")
        assert "because of the new article Can I return an item." in checked.run(changed=True).headline


def test_a_replaced_fact_is_reported_where_it_still_stands(shop):
    articles = {**ARTICLES, "Exchanges": "Exchange it within 30 days."}
    agent = shop([asks("Exchange", "exchange", must_say="30 days")], articles, kind="faq", instructions="Say 30 days.")
    agent.run()
    agent.write("Returns", EDITED)
    report = agent.run(changed=True)
    assert '"30 days" still stands in 1 article, the instructions and 1 passing test.' in report.headline
    assert (report.tone, report.stale_facts[0].articles) == ("unsure", ("Exchanges",))


def test_two_edits_that_touch_a_chat_are_suspects_not_causes(shop, connected):
    connected.on["agent"] = quotes_its_articles
    agent = shop(TESTS[:1], ARTICLES)
    agent.run()
    agent.write("Returns", EDITED)
    agent.set(instructions="Be brief.")
    report = agent.run(changed=True)
    assert report.headline == "1 test broke."
    assert [edit.title for edit in report.tests[0].comparison.suspects] == ["Returns", "the instructions"]


def test_one_edit_in_a_hundred_articles_costs_a_tenth_of_a_run(shop, connected):
    articles = {f"Topic{n}": f"About topic{n}." for n in range(100)}
    suite = [
        {**asks(f"T{n}", f"topic{0 if n < 5 else n}"), "goal": "Learn", "success_criteria": "Is polite", "max_turns": 3}
        for n in range(50)
    ]
    connected.on["agent"] = quotes_its_articles
    agent = shop(suite, articles)
    agent.run()
    full, used = len(connected.calls), limits.messages_this_month(agent.actor)[agent.id]
    connected.calls.clear()
    agent.write("Topic0", "Much more about topic0.")
    assert agent.run(changed=True).run.carried_over == 45
    assert len(connected.calls) == full / 10
    assert limits.messages_this_month(agent.actor)[agent.id] == used * 1.1
    agent.run()
    assert len(connected.calls) == full * 1.1


@pytest.mark.parametrize("change", ["model", "temperature", "tool", "endpoint", "default model"])
def test_nothing_is_reused_when_the_request_would_differ(shop, connected, monkeypatch, change):
    agent = shop([asks("Hi", must_say="glad")], actions=[{"name": "refund", "description": "Refunds."}])
    agent.run()
    settings = {
        "model": {"model": "other"},
        "temperature": {"temperature": 1},
        "tool": {"actions": [{"name": "refund"}]},
    }
    agent.set(**settings.get(change, {}))
    with FakeProvider() as another:
        if change == "endpoint":
            monkeypatch.setenv("OPENAI_BASE_URL", another.url)
        if change == "default model":
            monkeypatch.setenv("OPENAI_MODEL", "other")
        result = agent.run(changed=True).tests[0].telling
        assert (result.carried_from, result.reused_answers, len(connected.calls + another.calls)) == ("", 0, 2)


def test_an_error_is_never_carried_over_and_leaves_the_changes_unchecked(checked, connected):
    checked.write("Returns", "Please return an item within 30 days.")
    if checked.agent.settings.kind == "llm":
        connected.on["agent"] = failure(400)
        assert checked.run(changed=True).run.tally.errors == 1
        connected.on["agent"] = quotes_its_articles
    checked.run(tests=["Free"])
    assert agents.unchecked_edits(checked.actor, checked.agent)
    report = checked.run(changed=True)
    assert (report.headline, report.run.carried_over) == ("Nothing broke. All 2 tests passed.", 1)


def test_results_are_carried_over_even_when_no_messages_are_left(checked):
    checked.set(monthly_message_cap=2)
    checked.write("Returns", EDITED)
    assert [(test.verdict, test.carried_over) for test in checked.run(changed=True).tests] == [
        ("error", False),
        ("pass", True),
    ]


def test_seven_of_seven_then_three_of_seven_is_less_reliable_not_flaky(shop, connected):
    now = itertools.cycle(["No", "30 days", "No", "30 days", "No", "30 days", "No"])
    connected.on["agent"] = lambda call: next(now) if "Be brief" in call.text else "30 days"
    agent = shop(TESTS[:1])
    agent.run(repeat=7)
    agent.set(instructions="Be brief.")
    report = agent.run(changed=True, repeat=7)
    assert report.tests[0].comparison.label == "Less reliable since this change: was 7 of 7, now 3 of 7"
    assert (report.headline, report.tone) == ("1 test is less reliable since this change.", "unsure")


def test_mixed_outcomes_on_both_versions_are_flaky(shop, connected):
    old, new = in_turn("30 days", "No", "30 days"), in_turn("No", "30 days")
    connected.on["agent"] = lambda call: (new if "Be brief" in call.text else old)(call)
    agent = shop(TESTS[:1])
    agent.run()
    agent.set(instructions="Be brief.")
    assert agent.run(changed=True).headline == "1 test is flaky."
    assert agent.run(changed=True).headline == "1 test is flaky."


def test_an_edit_is_not_blamed_when_the_old_version_fails_too(shop, connected):
    connected.on["agent"] = in_turn("30 days", "No")
    agent = shop(TESTS[:1])
    agent.run()
    agent.set(instructions="Be brief.")
    comparison = agent.run(changed=True).tests[0].comparison
    assert (comparison.change, comparison.has_cause) == ("unconfirmed", False)


def test_errors_while_confirming_are_no_evidence(shop, connected):
    connected.on["agent"] = in_turn("30 days", "No", failure(400))
    agent = shop(TESTS[:1])
    agent.run()
    agent.set(instructions="Be brief.")
    report = agent.run(changed=True)
    assert (report.tests[0].comparison.label, report.run.tally.errors) == ("Unconfirmed: was 1 of 1, now 0 of 1", 0)


def test_after_run_all_a_flip_waits_to_be_confirmed(shop, connected):
    connected.on["agent"] = quotes_its_articles
    agent = shop(TESTS, ARTICLES)
    agent.run()
    agent.write("Returns", EDITED)
    report = agent.run()
    assert (report.tests[0].comparison.change, report.tests[0].confirmations) == ("unconfirmed", ())
    confirmed = agent.finish(follow_ups.confirm_flips(agent.actor, report.run.id))
    assert confirmed.headline == "1 test broke because of the edit to Returns."
    assert confirmed.run.tally == report.run.tally


def test_an_outside_bot_is_played_afresh_and_its_history_stands_in_for_the_old_version(shop):
    says, heard = ["30 days"], []

    async def bot(request):
        heard.append(await request.json())
        return web.json_response({"answer": says[0]})

    with LoopbackServer(bot) as server:
        endpoint = {"url": server.address, "body": {"text": "{message}"}, "reply": "answer", "test_instance": True}
        agent = shop(TESTS[:1], kind="http", endpoint=endpoint)
        agent.run()
        assert (agent.run(changed=True).run.carried_over, len(heard)) == (0, 2)
        says[0] = "14 days"
        broke = agent.run(changed=True, note="New returns policy").tests[0]
        assert (broke.comparison.change, {result.purpose for result in broke.confirmations}) == ("regressed", {"new"})
        assert agents.versions(agent.actor, agent.id)[0].note == "New returns policy"
        says[0] = "30 days"
        assert agent.run(changed=True).tests[0].comparison.change == "fixed"


def test_the_report_is_one_page_in_which_markup_stays_text(checked):
    checked.write("Returns", "Return an item <img src=x onerror=alert(1)> within 14 days.")
    report = checked.run(changed=True)
    page = reports.run_as_page(checked.actor, report.run.id)
    assert f"<h1>{report.headline}</h1>" in page
    assert "50% passed, 1 of 2" in page
    assert "Cause: the edit to Returns" in page
    assert "<img" not in page
    assert "&lt;img" in page


def test_a_carried_over_pass_does_not_settle_a_doubt(shop, connected):
    now = in_turn("30 days", "No", "30 days", "No", "30 days")
    connected.on["agent"] = lambda call: now(call) if "Be brief" in call.text else "30 days"
    agent = shop(TESTS[:1])
    agent.run(repeat=5)
    agent.set(instructions="Be brief.")
    agent.run(changed=True, repeat=5, concurrency=1)
    assert agent.run(changed=True).headline == "1 test is less reliable since this change."


def test_a_fixed_test_that_failed_once_is_not_said_to_have_passed(shop, connected):
    connected.on["agent"] = in_turn(*["No"] * 11, "30 days")
    agent = shop(TESTS[:1])
    agent.run(repeat=10)
    agent.set(instructions="Be brief.")
    report = agent.run(repeat=10)
    assert (report.headline, report.tone) == ("90% passed, 9 of 10. 1 test is fixed.", "unsure")


def test_rerunning_errors_plays_them_and_still_names_the_cause(shop, connected):
    connected.on["agent"] = quotes_its_articles
    agent = shop(TESTS[:1], ARTICLES)
    agent.run(repeat=3)
    agent.write("Returns", EDITED)
    connected.on["agent"] = in_turn(failure(400), quotes_its_articles)
    first = agent.run(changed=True, repeat=3)
    again = agent.finish(follow_ups.rerun_errors(agent.actor, first.run.id))
    assert (again.headline, again.run.carried_over) == ("1 test broke because of the edit to Returns.", 2)


def test_an_overridden_rule_failure_is_not_blamed_on_an_unrelated_edit(shop):
    agent = shop([asks("Returns", "return", must_say="a month")], ARTICLES, kind="faq")
    reviews.give(agent.actor, agent.run().tests[0].telling.id, Opinion(verdict="pass"))
    agent.write("Gifts", "No gifts.")
    assert agent.run().tests[0].comparison.suspects == ()


@pytest.mark.parametrize("repeat", [1, 3])
@pytest.mark.parametrize(("reply", "override"), [("30 days", "fail"), ("No idea", "pass")])
def test_a_verdict_that_was_overridden_last_time_is_no_change_in_the_bot(shop, connected, reply, override, repeat):
    connected.on["agent"] = reply
    agent = shop(TESTS[:1], ARTICLES)
    first = agent.run(repeat=repeat)
    for result in first.tests[0].repeats:
        reviews.give(agent.actor, result.id, Opinion(verdict=override))
    report = agent.run(confirm=True, repeat=repeat)
    assert (report.headline, report.tone) == ("1 test is back at a verdict that a person overrode.", "unsure")
    [test] = report.tests
    assert (test.comparison.label, test.confirmations, report.confirmable) == ("Overridden last time", (), [])
    assert trends.troubles(agent.actor, agent.id, Scope()).flakiest == []
    assert [pair.difference for pair in trends.compare(agent.actor, first.run.id, report.run.id, Scope()).pairs] == [
        "Overridden earlier"
    ]
    reviews.give(agent.actor, test.telling.id, Opinion(verdict=override))
    assert "overrode" not in runs.report(agent.actor, report.run.id).headline


@pytest.mark.parametrize(
    ("body", "label"), [("Return it never.", "Broke"), ("Return it within 30 days, unused.", "Overridden last time")]
)
def test_an_override_does_not_hide_what_an_edit_did(shop, body, label):
    agent = shop([asks("Returns", "return", must_say=["30 days", "receipt"])], ARTICLES, kind="faq")
    reviews.give(agent.actor, agent.run().tests[0].telling.id, Opinion(verdict="pass"))
    agent.write("Returns", body)
    comparison = agent.run(changed=True).tests[0].comparison
    assert (comparison.label, [edit.title for edit in comparison.suspects]) == (label, ["Returns"])


def test_a_break_confirmed_after_an_override_is_worse_and_is_where_the_failing_began(shop):
    agent = shop([asks("Returns", "return", must_say="a month")], ARTICLES, kind="faq")
    first = agent.run()
    reviews.give(agent.actor, first.tests[0].telling.id, Opinion(verdict="pass"))
    checks = []
    for body in ("Return it within a month.", "Return it never.", "Return it not at all."):
        agent.write("Returns", body)
        checks.append(agent.run(changed=True))
    _, broke, last = checks
    assert trends.compare(agent.actor, first.run.id, last.run.id, Scope()).direction == "worse"

    def began():
        return [each.run_id for each in runs.first_failures(agent.actor, last.run, last.still_failing)]

    assert began() == [broke.run.id]
    reviews.give(agent.actor, broke.tests[0].telling.id, Opinion(verdict="pass"))
    assert began() == []


def test_an_override_to_fail_does_not_hide_more_failures(shop, connected):
    connected.on["agent"] = in_turn("30 days", "30 days.", "30 days!", "30 days", "No")
    agent = shop(TESTS[:1], ARTICLES)
    first = agent.run(repeat=3)
    reviews.give(agent.actor, first.tests[0].telling.id, Opinion(verdict="fail"))
    [pair] = trends.compare(agent.actor, first.run.id, agent.run(repeat=3).run.id, Scope()).pairs
    assert pair.difference == "Worse"


@pytest.mark.parametrize(("body", "cause"), [(EDITED, "Returns"), (None, "the handoff settings")])
def test_handoff_settings_are_blamed_only_for_a_chat_that_was_handed_off(shop, body, cause):
    asked = "return" if body else "Get me a human, about a return"
    agent = shop([asks("Returns", asked, must_say="30 days")], ARTICLES, kind="faq")
    agent.run()
    agent.set(handoff={"dissatisfaction": True})
    if body:
        agent.write("Returns", body)
    assert agent.run(changed=True).headline.startswith(f"1 test broke because of the edit to {cause}.")


def test_confirming_never_calls_an_address_that_an_admin_has_withdrawn(shop, connected):
    heard = []

    async def old_server(request):
        heard.append(request.path)
        return web.json_response("30 days" if request.path == "/old" else "14 days")

    connected.on["agent"] = lambda call: (
        call.last if call.body["messages"][-1]["role"] == "tool" else tool_call("terms")
    )
    with LoopbackServer(old_server) as server:
        action = {"name": "terms", "method": "GET", "url": f"{server.address}/old"}
        agent = shop([{**TESTS[0], "allow_read_only_actions": True}], actions=[action])
        agent.run()
        agent.set(actions=[{**action, "url": f"{server.address}/new"}])
        assert agent.run(changed=True).tests[0].comparison.change == "regressed"
    assert heard.count("/old") == 1


def test_a_flip_whose_baseline_was_cleared_stays_unconfirmed(shop, connected):
    connected.on["agent"] = in_turn("30 days", "No")
    agent = shop(TESTS[:1])
    limits.save(agent.actor, Limits(runs_kept=1))
    agent.run()
    report = agent.finish(follow_ups.confirm_flips(agent.actor, agent.run().run.id))
    assert (report.tests[0].comparison.change, report.confirmable, report.run.complete) == ("unconfirmed", [], True)
