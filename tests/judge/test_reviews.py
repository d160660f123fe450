import pytest

from core.api import dispatch
from core.judge import criteria
from core.records.errors import Conflict, Forbidden, Invalid
from core.records.review import Opinion
from core.store import runs as stored_runs
from core.workspace import judge_benchmark, reviews, runs
from tests.fakes.provider import MODEL, failure, in_turn
from tests.judge.judges import failing_on
from tests.pressing import twice_at_once
from tests.support import asks


def by_name(report):
    return {test.name: test.telling for test in report.tests}


def review_all(shop, verdict_for):
    """Reviews whatever is served, and returns each test's name with why it was."""
    seen = []
    while served := reviews.serve(shop.actor, shop.id):
        result, _ = runs.result(shop.actor, served.result_id)
        reviews.give(shop.actor, result.id, Opinion(verdict=verdict_for(result)))
        seen.append((result.test_name, served.why))
    return seen


def counts(shop):
    return reviews.record_of(shop.actor, shop.id).agreement


def test_an_override_counts_in_the_rate_which_says_so_and_the_judges_verdict_is_kept(judged, as_role):
    report, editor = judged("good", "bad").run(), as_role("editor")
    reviews.give(editor, by_name(report)["good"].id, Opinion(verdict="fail", note="Wrong price"))
    assert runs.report(editor, report.run.id).run.tally.sentence == "0% passed, 0 of 2 (includes 1 override)"
    result, outcome = runs.result(editor, by_name(report)["good"].id)
    [review] = reviews.of_result(as_role("viewer"), result, outcome)
    assert (result.verdict, outcome.verdict) == ("fail", "pass")
    assert (result.reason, outcome.reason) == ("Overridden by Editor: Wrong price", "Its check was met.")
    assert (review.reviewer, review.note, review.overrides) == ("Editor", "Wrong price", True)


@pytest.mark.parametrize("second", ["pass", None])
def test_a_later_review_takes_an_override_back_and_both_are_kept(judged, owner, second):
    report = judged("good").run()
    for verdict in ("fail", second):
        dispatch(owner, "PUT", f"/judge/reviews/{by_name(report)['good'].id}", {"verdict": verdict})
    assert runs.report(owner, report.run.id).run.tally.sentence == "100% passed, 1 of 1"
    given = reviews.of_result(owner, *runs.result(owner, by_name(report)["good"].id))
    assert [review.verdict for review in given] == [second, "fail"]


@pytest.mark.parametrize("reviewed_in", [0, 1])
def test_a_review_holds_wherever_its_chat_was_carried_over_and_nowhere_else(judged, owner, reviewed_in):
    shop = judged("good")
    reports = [shop.run(), shop.run(changed=True), shop.run()]
    reviews.give(owner, by_name(reports[reviewed_in])["good"].id, Opinion(verdict="fail"))
    assert [runs.report(owner, each.run.id).run.tally.failed for each in reports] == [1, 1, 0]


def test_viewers_cannot_review_and_errors_cannot_be_reviewed(judged, connected, as_role, owner):
    shop = judged("good")
    connected.on["Judgement"] = failure(500)
    result = by_name(shop.run())["good"]
    with pytest.raises(Forbidden):
        reviews.give(as_role("viewer"), result.id, Opinion(verdict="pass"))
    with pytest.raises(Invalid, match="ended in Error"):
        reviews.give(owner, result.id, Opinion(verdict="pass"))
    assert reviews.serve(owner, shop.id) is None


def test_the_record_counts_missed_failures_and_leaves_out_what_nobody_could_tell(judged, owner):
    truth = {"good 1": "pass", "good 2": "fail", "good 3": None, "bad 1": "fail", "bad 2": "pass"}
    shop = judged(*truth)
    shop.run()
    assert sorted(review_all(shop, lambda r: truth[r.test_name])) == [(name, "random") for name in sorted(truth)]
    record = reviews.record_of(owner, shop.id)
    assert (record.judge, record.unsure, record.is_telling) == (MODEL, 1, False)
    assert str(record.agreement.figures["Real failures missed"]) == "50%, 1 of 2"
    assert (record.agreement.share, record.agreement.kappa) == (0.5, 0)


def test_a_draw_cannot_be_dodged_by_reloading_or_by_a_new_run(judged, owner):
    shop = judged(*(f"good {n}" for n in range(10)))
    shop.run()
    drawn = reviews.serve(owner, shop.id)
    shop.run()
    assert {reviews.serve(owner, shop.id) for _ in range(5)} == {drawn}


def test_draws_follow_neither_the_order_of_the_tests_nor_their_verdicts(judged):
    names = [f"{kind} {n:02}" for kind in ("bad", "good") for n in range(15)]
    shop = judged(*names)
    shop.run()
    drawn = [name for name, _ in review_all(shop, lambda result: result.verdict)]
    # By chance, the first half is of one kind once in 77 million runs.
    assert sorted(drawn) == names and {name.split()[0] for name in drawn[:15]} == {"bad", "good"}


def test_a_result_that_someone_picked_out_counts_only_once_the_draw_falls_on_it(judged, owner):
    shop = judged("good 1", "good 2")
    reviews.give(owner, by_name(shop.run())["good 1"].id, Opinion(verdict="fail"))
    assert counts(shop).compared == 0
    assert review_all(shop, lambda _: "pass") == [("good 2", "random")]
    assert (counts(shop).compared, counts(shop).missed) == (2, 1)


def test_verdicts_that_rules_settled_do_not_flatter_the_judge(judged):
    shop = judged("good")
    shop.add_tests(asks("rules", must_say="glad"), asks("both", must_not_say="glad", success_criteria="Helps"))
    shop.run()
    assert review_all(shop, lambda result: result.verdict) == [("good", "random")]


def test_each_judge_has_a_record_of_its_own(judged, owner):
    shop = judged("good")
    first = reviews.judge_of(owner, shop.run().run.id)
    review_all(shop, lambda _: "fail")
    shop.run(models={"names": {"judge": "other-model"}})
    assert counts(shop).compared == 0 and reviews.record_of(owner, shop.id, first).agreement.missed == 1


def test_a_new_prompt_for_the_judge_starts_a_new_record_drawn_from_its_own_verdicts(judged, owner, monkeypatch):
    shop = judged("good 1", "good 2")
    first = reviews.judge_of(owner, shop.run().run.id)
    reviews.give(owner, reviews.serve(owner, shop.id).result_id, Opinion(verdict="fail"))
    monkeypatch.setattr(criteria, "digest", lambda _: "reworded")
    criteria.judge_prompt_version.cache_clear()
    try:
        shop.run()
    finally:
        criteria.judge_prompt_version.cache_clear()
    assert counts(shop).compared == 0
    assert len(review_all(shop, lambda _: "pass")) == counts(shop).agreed == counts(shop).compared == 2
    assert reviews.record_of(owner, shop.id, first).agreement.missed == 1


def test_flips_and_flaky_tests_are_served_but_are_not_part_of_the_sample(shop, connected, owner):
    agent = shop(tests=[asks("flips", "One", must_say="glad"), asks("wavers", "Two", must_say="glad")])
    agent.add_tests(asks("judged", success_criteria="Helps"))
    agent.run()
    wavering = in_turn("No.", None)
    connected.on["agent"] = lambda call: wavering(call) if call.last == "Two" else "No."
    agent.set(instructions="Be brief.")
    agent.run(repeat=3, tests=["flips"])
    agent.add_tests(asks("wavers", "Two", must_say="glad to"))
    agent.run(repeat=3, tests=["wavers"])
    seen = review_all(agent, lambda result: result.verdict)
    assert sorted(seen) == [("flips", "flip"), ("judged", "random"), *[("wavers", "flaky")] * 2]
    assert counts(agent).compared == 1


def test_the_rate_of_customers_at_fault_is_of_those_that_were_looked_at(shop, connected, owner):
    def judge(call):
        return "?" if "Cy" in call.text else call.filled(fault="invented_facts" if "Ann" in call.text else "none")

    connected.on["Judgement"] = judge
    played = [
        {"name": who, "customer": who, "max_turns": 1, "success_criteria": "Helps"} for who in ("Ann", "Bo", "Cy")
    ]
    unjudged = {"name": "Di", "customer": "Di", "max_turns": 1, "must_say": "glad"}
    agent = shop(tests=[*played, unjudged, asks("script", success_criteria="Helps")])
    kept = reviews.brief_keeping_in(owner, agent.run().run.id)
    assert (kept.broke, kept.checked) == (1, 2) and reviews.brief_keeping_lately(owner, agent.id) == kept


def test_judges_are_compared_on_reviewed_chats_which_outlive_their_run(judged, connected, owner):
    shop = judged("good", "rude", "bad")
    run = shop.run().run
    review_all(shop, lambda result: "pass" if result.test_name == "good" else "fail")
    stored_runs.delete(owner.db, [run.id])
    judges = {"sharp": failing_on("bad", "rude"), "lax": failing_on()}
    connected.on["Judgement"] = lambda call: judges[call.body["model"]](call)
    connected.calls.clear()
    for _ in range(2):
        judge_benchmark.compare(owner, shop.id, list(judges))
    standing = judge_benchmark.standing(owner, shop.id, list(judges))
    assert [each.missed for each in (standing.first_verdicts, *standing.judges.values())] == [1, 0, 2]
    assert [call.kind for call in connected.calls] == ["Judgement"] * 6


def test_judges_are_compared_on_the_same_chats_and_undecided_ones_are_tried_again(judged, connected, owner):
    shop = judged("good 1", "good 2")
    first, second = by_name(shop.run()).values()
    reviews.give(owner, first.id, Opinion(verdict="pass"))
    connected.on["Judgement"] = "No idea."
    judge_benchmark.compare(owner, shop.id, ["other"])
    reviews.give(owner, second.id, Opinion(verdict="pass"))
    standing = judge_benchmark.standing(owner, shop.id, ["other"])
    assert (standing.reviewed, standing.first_verdicts.compared, standing.judges["other"].errors) == (2, 1, 1)
    connected.on["Judgement"] = None
    judge_benchmark.compare(owner, shop.id, ["other"])
    assert judge_benchmark.standing(owner, shop.id, ["other"]).judges["other"].agreed == 2


def test_a_comparison_asked_for_twice_is_paid_for_once(judged, connected, owner):
    shop = judged("good")
    shop.run()
    review_all(shop, lambda _: "pass")
    connected.calls.clear()
    twice_at_once(connected, lambda: judge_benchmark.compare(owner, shop.id, ["other"]))
    assert (len(connected.calls), judge_benchmark.most_calls(owner, shop.id, ["other", "third"])) == (1, 1)


@pytest.mark.parametrize("answers", [[None], ["fail", None]])
def test_cannot_tell_never_undoes_someone_elses_override(judged, owner, as_role, answers):
    shop = judged("good")
    run, result_id = shop.run().run, reviews.serve(owner, shop.id).result_id
    reviews.give(as_role("editor"), result_id, Opinion(verdict="fail"))
    for verdict in answers:
        reviews.give(owner, result_id, Opinion(verdict=verdict))
    result, outcome = runs.result(owner, result_id)
    assert (runs.report(owner, run.id).run.tally.failed, result.reason) == (1, "Overridden by Editor.")
    assert reviews.of_result(owner, result, outcome)[0].reviewer == "Editor"
    assert counts(shop).missed == judge_benchmark.size(owner, shop.id) == 1


def test_the_api_contradicts_a_colleague_only_when_told_to(judged, owner, as_role):
    result_id = by_name(judged("good").run())["good"].id
    reviews.give(as_role("editor"), result_id, Opinion(verdict="fail"))
    with pytest.raises(Conflict, match="Editor"):
        dispatch(owner, "PUT", f"/judge/reviews/{result_id}", {"verdict": "pass"})
    dispatch(owner, "PUT", f"/judge/reviews/{result_id}", {"verdict": "pass", "overrule": True})
    assert runs.result(owner, result_id)[0].verdict == "pass"
