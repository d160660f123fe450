import asyncio

import pytest

from core.api import dispatch
from core.records.errors import Invalid
from core.records.review import Opinion
from core.workspace import jobs, judging, reviews, runs, tests
from tests.fakes.provider import MODEL, failure
from tests.judge.judges import case_of, failing_on
from tests.support import asks, until


def again(shop, report, model=""):
    return shop.finish(judging.judge_again(shop.actor, report.run.id, model))


def edit(shop, **changes):
    [saved] = tests.every(shop.actor, shop.id)
    tests.save(shop.actor, shop.id, saved.test.parse(dict(saved.test) | changes), saved)


def test_another_model_judges_the_saved_chats_and_nothing_is_played(judged, connected, owner):
    shop = judged("good", "rude", "bad")
    first = shop.run(repeat=2)
    connected.on["Judgement"] = failing_on("bad", "rude")
    connected.calls.clear()
    started = dispatch(owner, "POST", f"/judge/runs/{first.run.id}", {"model": "other-model"})
    second = shop.finish(jobs.get(owner, started["id"]))
    assert [(call.kind, call.body["model"]) for call in connected.calls] == [("Judgement", "other-model")] * 6
    assert second.run.tally.counts == "2 of 6" and runs.report(owner, first.run.id) == first
    cast = runs.result(owner, second.tests[0].telling.id)[1].cast
    assert (cast.agent, cast.judge) == (MODEL, "other-model")
    assert [spent.role for spent in runs.spending(owner, second.run.id)] == ["judge"]
    pairs = judging.beside_first_verdicts(owner, second.run)
    assert [new.test_name for old, new in pairs if old.verdict != new.verdict] == ["rude"] * 2


def test_edited_checks_apply_to_the_saved_chat(judged, owner):
    shop = judged("good")
    first = shop.run()
    edit(shop, success_criteria="Is not bad", must_say="glad")
    result, outcome = runs.result(owner, again(shop, first).tests[0].telling.id)
    assert (result.revision, [check.met for check in outcome.checks]) == (2, [True, False])


def test_a_test_whose_customer_changed_keeps_the_checks_that_fit_its_chat(judged, owner):
    shop = judged("good")
    first = shop.run()
    edit(shop, first_message="Another question", success_criteria="Is not bad")
    assert judging.rejudging(owner, first.run).replaced == 1
    [test] = again(shop, first).tests
    assert (test.telling.revision, test.verdict) == (1, "pass")


def test_facts_are_checked_against_the_version_that_played(shop, connected):
    agent = shop(tests=[asks("t", "Returns?", must_say="glad")], articles={"Returns": "30 days."}, instructions="Old")
    first = agent.run()
    agent.write("Returns", "14 days.")
    agent.set(instructions="New")
    edit(agent, check_facts=True)
    again(agent, first)
    sources = case_of(connected.of("Judgement")[0])["sources"]
    assert (sources["instructions"], sources["passages"]) == (["Old"], [["Returns", "30 days."]])


def test_a_second_opinion_is_no_state_no_baseline_and_no_sign_of_flakiness(judged, connected, owner):
    shop = judged("good")
    first = shop.run()
    connected.on["Judgement"] = failing_on("good")
    second = again(shop, first)
    assert second.run.tally.failed == 1 and runs.latest_whole(owner, shop.id).id == first.run.id
    connected.on["Judgement"] = None
    comparison = shop.run().tests[0].comparison
    assert (comparison.change, comparison.baseline_id) == ("same", first.tests[0].telling.id)
    with pytest.raises(Invalid, match="second opinion"):
        reviews.give(owner, second.tests[0].telling.id, Opinion(verdict="pass"))
    with pytest.raises(Invalid, match="played chats"):
        again(shop, second)


def test_an_override_is_neither_copied_to_a_second_opinion_nor_undone_by_it(judged, owner):
    shop = judged("good")
    first = shop.run()
    reviews.give(owner, first.tests[0].telling.id, Opinion(verdict="fail"))
    assert again(shop, first).run.tally.sentence == "100% passed, 1 of 1"
    assert jobs.get(owner, first.run.id).tally.overrides == 1


def test_a_chat_that_the_judge_missed_gets_its_verdict_and_one_cut_short_stays_an_error(judged, connected):
    shop = judged("whole", "cut")
    connected.on = {"Judgement": "?", "agent": lambda call: failure(500)(call) if call.last == "cut" else None}
    first = shop.run()
    connected.on = {}
    cut, whole = again(shop, first).tests
    assert (first.run.tally.errors, whole.verdict, cut.verdict) == (2, "pass", "error")
    assert cut.telling.reason == next(test for test in first.tests if test.name == "cut").telling.reason


def test_a_model_that_does_not_exist_leaves_errors_with_the_cause(judged, connected):
    shop = judged("good 1", "good 2")
    first = shop.run()
    connected.on["Judgement"] = failure(404, "model_not_found")
    second = again(shop, first, "mispelt")
    assert second.run.tally.errors == 2 and "mispelt" in second.headline


def test_it_resumes_without_judging_a_chat_twice(judged, connected, owner):
    shop = judged("quick", "slow")
    first = shop.run()
    connected.on["Judgement"] = lambda call: asyncio.sleep(3) if "slow" in call.text else None
    run = judging.judge_again(owner, first.run.id, "other-model")
    until(lambda: jobs.get(owner, run.id).tally.total == 1)
    owner.workspace.runner.stop(run.id, "interrupted")
    connected.on["Judgement"] = None
    assert shop.finish(jobs.resume(owner, shop.id)).run.tally.counts == "2 of 2"
    assert [call.body["model"] for call in connected.of("Judgement") if "quick" in call.text] == [MODEL, "other-model"]


def test_rule_checks_are_judged_again_with_no_model_and_criteria_ask_for_one(shop):
    agent = shop(tests=[asks("t", must_say="30 days")], kind="faq")
    first = agent.run()
    edit(agent, must_say="sorry")
    assert (first.run.tally.passed, again(agent, first).run.tally.passed) == (0, 1)
    edit(agent, success_criteria="Helps")
    with pytest.raises(Invalid, match="needs a model"):
        again(agent, first)
