import pytest

from core.records.agreement import ENOUGH_REVIEWS
from core.records.review import Opinion
from core.workspace import jobs, reviews
from tests.fakes.provider import MODEL
from tests.judge.judges import failing_on
from tests.pages.screen import Screen


@pytest.fixture
def screen(workspace, monkeypatch):
    return lambda actor, name, **query: Screen(workspace, monkeypatch, actor, name, query)


def agree(shop, times):
    for _ in range(times):
        reviews.give(shop.actor, reviews.serve(shop.actor, shop.id).result_id, Opinion(verdict="pass"))


def test_an_editor_overrides_with_a_note_and_can_go_back(judged, screen, owner):
    shop = judged("good")
    assert "No verdicts yet" in screen(owner, "review", agent=shop.id).text
    run = shop.run().run
    review = screen(owner, "review", agent=shop.id).fill("Note", "![x](http://a.example)").click("Override to Fail")
    assert "All reviewed" in review.text and jobs.get(owner, run.id).tally.failed == 1
    assert "Owner changed this verdict from Pass to Fail" in review.click("Back").text
    assert r"\!\[x\]" in review.app.info[0].value
    assert "All reviewed" in review.click("Restore Pass").text and jobs.get(owner, run.id).tally.passed == 1


def test_a_viewer_reads_reviews_and_has_no_controls(judged, screen, as_role):
    shop, viewer = judged("bad"), as_role("viewer")
    result = shop.run().tests[0].telling
    agree(shop, 1)
    drawn = [screen(viewer, name, agent=shop.id, id=result.id) for name in ("review", "result", "results")]
    assert "From 1 verdict by fake-model" in drawn[0].text and "from Fail to Pass" in drawn[1].text
    assert not {"Agree", "Restore Fail", "Judge again"} & {label for each in drawn for label in each.buttons}


def test_the_record_shows_beside_the_pass_rate_once_there_are_enough_reviews(judged, screen, owner):
    shop = judged(*(f"good {n}" for n in range(ENOUGH_REVIEWS)))
    shop.run()
    agree(shop, ENOUGH_REVIEWS - 1)
    results = screen(owner, "results", agent=shop.id)
    assert "random reviews" not in results.text
    reviews.give(owner, reviews.serve(owner, shop.id).result_id, Opinion(verdict="fail"))
    assert "In 20 random reviews, the judge missed 1 of 1 real failure" in results.run().text


def test_comparing_judges(judged, screen, connected, owner):
    shop = judged("bad")
    shop.run()
    agree(shop, 1)
    connected.on["Judgement"] = failing_on()
    review = screen(owner, "review", agent=shop.id)
    review.app.session_state["review-tab"] = "Compare judges"
    review.run().app.multiselect[0].select(MODEL)
    review.app.session_state["review-tab"] = "Compare judges"
    review.run().app.session_state["review-tab"] = "Compare judges"
    assert "up to 1 model call" in review.text
    table = review.click("Compare").app.dataframe[0].value
    assert list(table["Agreement"]) == ["0%, 0 of 1", "100%, 1 of 1"]


def test_a_second_reviewer_is_shown_an_override_before_they_can_undo_it(judged, screen, owner, as_role):
    shop = judged("good 1", "good 2")
    run = shop.run().run
    first, second = (screen(who, "review", agent=shop.id) for who in (as_role("editor"), owner))
    first.click("Override to Fail")
    second.fill("Note", "Looks right").click("Agree")
    assert jobs.get(owner, run.id).tally.failed == 1
    assert "not saved" in second.text and "Editor changed this verdict" in second.text
    second.click("Restore Pass")
    assert jobs.get(owner, run.id).tally.failed == 0 and "Looks right" in second.click("Back").text


def test_the_results_own_page_guards_an_override_too(judged, screen, owner, as_role):
    report = judged("good").run()
    page = screen(owner, "result", id=(result_id := report.tests[0].telling.id))
    reviews.give(as_role("editor"), result_id, Opinion(verdict="fail"))
    assert "not saved" in page.click("Agree").text and jobs.get(owner, report.run.id).tally.failed == 1


def test_statistics_stay_on_the_record_tab_and_no_tab_says_flip(judged, screen, owner):
    shop = judged("bad", *(f"good {n}" for n in range(ENOUGH_REVIEWS)))
    shop.run()
    agree(shop, ENOUGH_REVIEWS + 1)
    results, review = screen(owner, "results", agent=shop.id), screen(owner, "review", agent=shop.id)
    assert "random reviews" in results.text and "kappa" not in (results.text + review.text).lower()
    assert "up to 21 model calls" in " ".join(each.value for each in results.click("Judge again").app.caption)
    for tab in ("The judge's record", "Compare judges"):
        review.app.session_state["review-tab"] = tab
        assert "flip" not in review.run().text.lower()
    assert "Kappa" not in review.app.dataframe[0].value
