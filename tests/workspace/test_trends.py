import asyncio
import random
from datetime import UTC, datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import pytest

from core.records.errors import Invalid
from core.records.outcome import Tally
from core.records.review import Opinion
from core.records.trend import Scope
from core.runs.pairs import Pair, Pairing
from core.workspace import jobs, overview, reviews, runs, tests, trends
from tests.fakes.provider import in_turn
from tests.fakes.recorder import Recorder
from tests.history import Past, faq_bot, outside_bot


@pytest.fixture
def past(shop, connected, monkeypatch):
    return partial(Past.create, shop, connected, monkeypatch)


def counts(points):
    return [point.tally.counts for point in points]


def test_many_tests_that_do_better_are_progress_and_one_is_not(past):
    agent = past("abcdefgh")
    agent.today = datetime(2026, 3, 10, 12, tzinfo=UTC)
    agent.run(9, failing="abcdef")
    assert agent.trend().answer == "Too early to say: it takes two complete runs of all tests, and there is one."
    agent.run(8, failing="abcde")
    assert agent.trend().answer.startswith("No clear change")
    assert agent.trend().tone is None
    assert agent.trend().caveats == ["Between those two runs, 1 test did better, too little to tell from noise."]
    agent.run(0)
    assert agent.trend().answer == (
        "Getting better: on the same 8 tests, the pass rate was 25% (2 of 8) on 1 Mar 2026 "
        "and 100% (8 of 8) on 10 Mar 2026."
    )


def test_one_break_is_enough_when_no_model_takes_part(shop, owner):
    agent = faq_bot(shop)
    agent.run()
    agent.write("Returns", "You can return it within 14 days.")
    agent.run()
    assert trends.trend(owner, agent.id, Scope()).answer.startswith("Getting worse: on the same 2 tests")


def test_one_break_is_enough_once_it_is_confirmed(past, connected):
    agent = past("ab")
    agent.run()
    connected.on["agent"] = lambda call: "No." if "Be brief" in call.text and call.last[-1] == "a" else "right"
    agent.shop.set(instructions="Be brief.")
    agent.run(changed=True)
    assert agent.trend().direction == "worse"


def test_noise_is_seldom_called_a_trend():
    chance, suite = random.Random(4), [0.98] * 160 + [0.7] * 40

    def direction():
        shifts = [(chance.random() < rate) - (chance.random() < rate) for rate in suite]
        return Pairing(None, None, [Pair("", None, None, "Same", shift) for shift in shifts if shift]).direction

    assert sum(direction() in ("better", "worse") for _ in range(2000)) / 2000 < 0.06


def test_adding_easy_tests_is_no_progress(past):
    agent = past("ab")
    agent.run(2, failing="a")
    agent.add("cdefghij")
    agent.run(1, failing="a")
    trend = agent.trend()
    assert counts(trend.points) == ["1 of 2", "9 of 10"]
    assert trend.answer.startswith("No change overall: on the same 2 tests")
    assert "Left out: 8 tests added, edited or judged differently since." in trend.caveats
    assert counts(agent.trend(like_for_like=True).points) == ["1 of 2", "1 of 2"]


def test_new_and_edited_tests_that_fail_are_not_hidden_by_comparing_like_with_like(past, owner):
    agent = past("ab")
    agent.run(2)
    agent.add("cd")
    agent.run(1, failing="c")
    assert agent.trend().answer.endswith("Apart from those, 1 new test fails.")
    movement = overview.standing(owner, agent.shop.id).last.movement
    assert movement == "1 new test fails; of the rest, no test did better or worse"
    agent.edit("a", must_say=("other",))
    agent.run(0, failing="c")
    assert agent.trend().answer.endswith("Apart from those, 1 edited test fails.")


def test_an_incomplete_run_is_off_the_line_and_out_of_the_answer(past):
    agent = past()
    agent.run(2, failing="abc")
    agent.run(1, failing="abc")
    agent.run(0, erring="abc")
    trend = agent.trend()
    assert [counts(stretch) for stretch in trend.stretches] == [["1 of 4", "1 of 4"]]
    assert (trend.direction, trend.points[-1].remarks) == ("same", ["Incomplete"])
    assert trend.caveats[0] == "The latest run is incomplete, and is left out: 1 of 1 judged passed, 3 errors."


def test_single_tests_and_cancelled_runs_make_no_point(past, connected, owner):
    agent = past()
    agent.run()
    agent.run(failing="a", tests=["a"])
    connected.on["agent"] = lambda call: asyncio.sleep(60)
    jobs.cancel(owner, agent.shop.start().id)
    assert (jobs.count(owner, agent.shop.id), counts(agent.trend().points)) == (3, ["4 of 4"])


def test_a_day_without_runs_is_a_gap_in_the_readers_own_zone(past):
    agent = past("a")
    agent.today = datetime(2026, 3, 10, 1, tzinfo=UTC)
    agent.run(26 / 24)
    agent.run(0)
    assert [len(stretch) for stretch in agent.trend().stretches] == [1, 1]
    assert [len(stretch) for stretch in agent.trend(ZoneInfo("Asia/Tokyo")).stretches] == [2]


def test_the_band_is_wilsons_interval_and_repeats_do_not_narrow_it(past):
    agent = past("abcdefghij")
    agent.run(failing="ab")
    agent.run(failing="ab", repeat=3)
    assert [point.band for point in agent.trend().points] == [pytest.approx((0.490, 0.943), abs=0.001)] * 2


def test_markers_say_what_changed(past, monkeypatch):
    agent = past("ab")
    agent.add("c", success_criteria="Is polite")
    agent.run()
    agent.shop.set(instructions="Be brief.")
    agent.run()
    agent.edit("a", must_not_say=("sorry",))
    agent.run()
    monkeypatch.setenv("REHEARSAL_JUDGE_MODEL", "other-model")
    agent.add("d")
    agent.run()
    agent.run(repeat=2)
    monkeypatch.setenv("OPENAI_MODEL", "other-model")
    agent.run()
    changes = [point.changes for point in agent.trend().points]
    assert changes == [(), ("agent",), ("tests",), ("tests", "judge"), (), ("agent",)]


def test_a_new_judge_is_not_taken_for_progress(past, monkeypatch):
    agent = past("")
    agent.add("abcdef", success_criteria="Is polite")
    agent.run(failing="abcdef")
    monkeypatch.setenv("REHEARSAL_JUDGE_MODEL", "other-model")
    agent.run()
    assert "the tests or the judge changed" in agent.trend().answer
    agent.run()
    assert agent.trend().direction == "same"
    assert "another judge" in agent.trend().caveats[-1]
    assert len(agent.trend(like_for_like=True).points) == 2


def test_dates_and_todays_tags_narrow_the_trend(past):
    agent = past()
    for days_ago, failing in ((20, "ab"), (10, "a"), (0, "")):
        agent.run(days_ago, failing)
    agent.edit("b", tags=("billing",))
    assert counts(agent.trend(tags=["billing"]).points) == ["0 of 1", "1 of 1", "1 of 1"]
    middle = {"since": agent.today - timedelta(days=15), "until": agent.today - timedelta(days=5)}
    assert counts(agent.trend(**middle).points) == ["3 of 4"]
    assert agent.trend(tags=["unused"]).points == []


def test_a_mostly_carried_over_point_is_marked_and_has_no_reply_time_or_cost(past, owner):
    agent = past(model="gpt-4o-mini")
    fresh, carried = agent.run(), agent.run(changed=True)
    trend = agent.trend()
    assert [point.mostly_carried_over for point in trend.points] == [False, True]
    assert list(trends.reply_times(owner, trend)) == [fresh.id]
    costs = trends.costs(owner, trend)
    assert (costs[fresh.id] > 0, carried.id in costs) == (True, False)


def test_an_override_shows_at_once_and_is_noted(past, owner):
    agent = past("")
    agent.add("ab", success_criteria="Is polite")
    agent.run()
    run = agent.run()
    assert "override" not in agent.trend().answer
    reviews.give(owner, runs.report(owner, run.id).tests[0].telling.id, Opinion(verdict="fail", note="Rude"))
    assert "50% (1 of 2, with 1 override)" in agent.trend().answer


def test_flaky_means_both_outcomes_with_nothing_changed(past, owner):
    agent = past()
    agent.run(failing="a")
    agent.run(erring="c")
    for _ in range(3):
        agent.run(changed=True)
    agent.shop.set(instructions="Be brief.")
    agent.run(failing="b")
    [flaky] = agent.troubles().flakiest
    assert (flaky.test_name, flaky.tally) == ("a", Tally(passed=1, failed=1))
    assert runs.result(owner, flaky.result_id)[0].verdict == "fail"
    agent.edit("a", must_not_say=("sorry",))
    assert agent.troubles().flakiest == []


def test_an_outside_bot_that_drifted_once_is_failing_and_not_flaky(shop, owner):
    with Recorder(in_turn(*({"answer": f"{days} days"} for days in (30, 14, 14, 30)))) as server:
        agent = outside_bot(shop, server)
        for _ in range(3):
            agent.run()
        found = trends.troubles(owner, agent.id, Scope())
        assert (len(found.flakiest), len(found.longest_failing)) == (0, 1)
        agent.run()
        assert trends.troubles(owner, agent.id, Scope()).flakiest[0].tally.counts == "2 of 4"


def test_the_longest_failing_come_first_and_an_error_does_not_end_a_streak(past, owner):
    agent = past()
    agent.run(40, failing="abcd")
    agent.run(30, failing="bd", erring="c")
    agent.run(0, failing="acd")
    tests.delete(owner, agent.shop.id, agent.saved("d"))
    failing = agent.troubles(since=agent.today - timedelta(days=7)).longest_failing
    assert [(each.test_name, each.tally.failed) for each in failing] == [("c", 2), ("a", 1)]


def test_a_grid_cell_counts_its_repeats_and_opens_a_failure(past, connected, owner):
    agent = past("a")
    connected.on["agent"] = in_turn("right", "wrong", "right")
    run = agent.run(repeat=3)
    [cell] = trends.grid_cells(owner, [run.id], [agent.saved("a").id])
    assert (cell.tally.counts, cell.verdict) == ("2 of 3", "fail")
    assert runs.result(owner, cell.result_id)[0].verdict == "fail"


def test_any_two_runs_compare_test_by_test_in_either_order(past, owner):
    agent = past("abcdef")
    first = agent.run(failing="bd")
    agent.run()
    agent.edit("d", must_not_say=("sorry",))
    tests.delete(owner, agent.shop.id, agent.saved("e"))
    agent.add("g")
    last = agent.run(failing="a", erring="c")
    pairing = trends.compare(owner, last.id, first.id, Scope())
    assert [(pair.name, pair.difference) for pair in pairing.pairs] == [
        ("a", "Worse"),
        ("b", "Better"),
        ("c", "Error"),
        ("d", "Test edited"),
        ("g", "Only in the later run"),
        ("e", "Only in the earlier run"),
        ("f", "Same"),
    ]
    assert pairing.sentence.startswith("On the same 3 tests, the pass rate was 67% (2 of 3) and then 67%")
    with pytest.raises(Invalid, match="two different runs"):
        trends.compare(owner, last.id, last.id, Scope())


def test_the_page_follows_the_filters_stands_alone_and_keeps_text_as_text(past, owner):
    agent = past("ab", name="<script>shop</script>")
    agent.edit("a", name="<img src=x> a", tags=("<b>",))
    assert "Too early to say" in trends.as_page(owner, agent.shop.id, Scope())
    agent.run(3, erring="ab")
    agent.run(2, failing="a")
    agent.run(1, failing="a")
    page = trends.as_page(owner, agent.shop.id, Scope(tags=["<b>"]))
    for said in ("on the same 1 test", "tests tagged &lt;b&gt;", "&lt;img src=x&gt; a", "Incomplete", "<svg"):
        assert said in page
    assert not any(outside in page for outside in ("<script", "<img", "http:", "https:"))
