import pytest

from core.records.review import ENOUGH_REVIEWS, Opinion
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
    table = review.click("Compare").app.dataframe[0].value
    assert list(table["Agreement"]) == ["0%, 0 of 1", "100%, 1 of 1"]
