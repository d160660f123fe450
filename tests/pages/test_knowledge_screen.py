import pytest

from core.records.article import Article
from core.workspace import agents
from tests.support import asks

ARTICLES = {"Returns": "Return a bicycle within 30 days.", "Workshop": "Repairs take a week."}


def held(agent):
    return {article.title: article.body for article in agents.spec(agent.actor, agent.id).articles}


def upload(screen, name, text):
    screen.app.file_uploader[0].set_value((name, text.encode(), "text/plain"))
    return screen.run()


def test_writing_an_article_keeps_what_was_typed_when_it_is_refused(screen, owner, shop):
    agent = shop(articles=ARTICLES)
    form = screen(owner, "knowledge", agent=agent.id, new="1")
    assert "Another article has this title" in form.fill("Title", "returns").fill("Text", "Free.").click("Save").text
    form.fill("Title", "Delivery").click("Save")
    assert held(agent) == {**ARTICLES, "Delivery": "Free."}


def test_two_editors_do_not_silently_overwrite_each_other(screen, owner, shop):
    agent = shop(articles=ARTICLES)
    form = screen(owner, "knowledge", agent=agent.id, article="Returns")
    agent.write("Returns", "14 days.")
    assert "Someone else changed" in form.fill("Text", "60 days.").click("Save").text
    assert "Save" not in form.fill("Text", "90 days.").run().buttons
    agent.write("Returns", "7 days.")
    assert "Keep mine" in form.click("Keep mine").buttons
    assert held(agent)["Returns"] == "7 days."
    form.click("Keep mine")
    assert held(agent)["Returns"] == "90 days."


@pytest.mark.parametrize("choice", ["Keep mine", "Keep theirs"])
def test_an_article_that_someone_renamed_stays_one_article(screen, owner, shop, choice):
    agent = shop(articles=ARTICLES)
    form = screen(owner, "knowledge", agent=agent.id, article="Returns")
    theirs = Article(title="Sending back", body="14 days.")
    agents.save_article(owner, agent.id, Article(title="Returns", body=ARTICLES["Returns"]), theirs)
    agents.save_article(owner, agent.id, theirs, theirs.but(title="Refunds"))
    assert "Continue" not in form.fill("Text", "60 days.").click("Save").click(choice).buttons
    kept = {"Returns": "60 days."} if choice == "Keep mine" else {"Refunds": "14 days."}
    assert held(agent) == {"Workshop": ARTICLES["Workshop"], **kept}


def test_what_was_typed_outlives_an_article_that_someone_deletes(screen, owner, shop):
    agent = shop(articles=ARTICLES)
    form = screen(owner, "knowledge", agent=agent.id, article="Returns")
    agents.update_articles(owner, agent.id, [], ["returns"])
    assert "Someone else deleted" in form.fill("Text", "60 days.").click("Save").text
    form.click("Keep mine")
    assert held(agent)["Returns"] == "60 days."


def test_coverage_is_unknown_until_a_run_and_then_counted(screen, owner, shop):
    agent = shop([asks("Window", "Can I return a bicycle?", must_say="30 days")], ARTICLES, kind="faq")
    assert "Run the tests to see" in screen(owner, "knowledge", agent=agent.id).text
    agent.run()
    listing = screen(owner, "knowledge", agent=agent.id)
    assert "Your tests reach 1 of 2 articles." in listing.text
    listing.app.toggle[0].set_value(True)
    assert "Returns" not in listing.run().text
    assert "Workshop" in [field.value for field in listing.click("Add a test").app.text_input]


def test_a_viewer_reads_and_cannot_edit(screen, as_role, shop):
    agent, viewer = shop(articles=ARTICLES), as_role("viewer")
    for query in ({}, {"upload": "1"}, {"new": "1"}, {"article": "Returns"}):
        shown = screen(viewer, "knowledge", agent=agent.id, **query)
        assert "30 days" in shown.text
        assert not shown.app.main.button
        assert not shown.app.file_uploader


def test_a_table_with_unusual_headers_waits_for_its_columns(screen, owner, shop):
    agent = shop(articles=ARTICLES)
    shown = upload(screen(owner, "knowledge", agent=agent.id, upload="1"), "a.csv", "Topic;Words\nDelivery;Free.")
    assert "Choose the columns" in shown.text
    assert "1 article: 1 new." in shown.fill("Title", "Topic").fill("Text", "Words").run().text
    assert held(agent) == ARTICLES
    shown.click("Save changes")
    assert held(agent) == {**ARTICLES, "Delivery": "Free."}


def test_a_file_with_no_text_says_so(screen, owner, shop):
    shown = upload(screen(owner, "knowledge", agent=shop().id, upload="1"), "blank.md", " ")
    assert "blank.md has no text." in shown.text
    assert "Save changes" not in shown.buttons


def test_an_article_left_unsaved_can_be_continued_and_is_then_no_longer_offered(screen, owner, shop):
    agent = shop(articles=ARTICLES)
    shown = screen(owner, "knowledge", agent=agent.id, article="Returns").fill("Text", "60 days.").run()
    del shown.app.query_params["article"]
    assert "You have not saved **Returns**" in shown.run().text
    assert held(agent) == ARTICLES
    assert "Continue" not in shown.click("Continue").click("Save").buttons
    assert held(agent)["Returns"] == "60 days."


def test_an_unsaved_article_outlasts_cancel_and_a_reload_and_is_its_writers_alone(screen, owner, as_role, shop):
    agent = shop(articles=ARTICLES)
    form = screen(owner, "knowledge", agent=agent.id, article="Returns").fill("Text", "60 days.")
    assert "Discard it" in form.click("Cancel").buttons
    assert "Continue" not in screen(as_role("editor"), "knowledge", agent=agent.id).buttons
    assert screen(owner, "knowledge", agent=agent.id, article="Returns").app.text_area[0].value == "60 days."


def test_another_tab_does_not_disturb_an_article_that_is_open(screen, owner, shop):
    agent = shop(articles=ARTICLES)
    form = screen(owner, "knowledge", agent=agent.id, article="Returns")
    screen(owner, "knowledge", agent=agent.id).click("Write an article").fill("Title", "Gifts").run()
    assert screen(owner, "knowledge", agent=agent.id).click("Write an article").app.text_input[0].value == ""
    form.fill("Text", "60 days.").click("Save")
    assert held(agent)["Returns"] == "60 days."


def test_an_untouched_article_shows_its_text_after_a_restore(screen, owner, shop):
    agent = shop(articles=ARTICLES)
    agent.write("Returns", "14 days.")
    form = screen(owner, "knowledge", agent=agent.id, article="Returns")
    agents.restore(owner, agent.id, 1)
    assert form.run().app.text_area[0].value == ARTICLES["Returns"]


def test_replacing_with_a_file_says_that_typed_text_would_go(screen, owner, shop):
    form = screen(owner, "knowledge", agent=shop(articles=ARTICLES).id, article="Returns")
    assert not form.click("Replace with a file").app.warning
    assert "discards what you typed" in form.fill("Text", "60 days.").click("Replace with a file").app.warning[0].value


def test_articles_that_share_a_title_are_told_apart(screen, owner, shop):
    agent = shop(kind="faq")
    twins = [Article(id=str(days), title="Returns", body=f"You have {days} days.") for days in (14, 30)]
    agents.update_articles(owner, agent.id, twins)
    listing = screen(owner, "knowledge", agent=agent.id)
    listing.app.button(key="test-#30").click()
    editor = screen(owner, "knowledge", agent=agent.id, article="Returns", id="30")
    for form in (listing.run(), editor.click("Add a test")):
        assert "30 days" in [field.value for field in form.app.text_area]
    agents.update_articles(owner, agent.id, [], ["#30"])
    assert "There is no article" in screen(owner, "knowledge", agent=agent.id, article="Returns", id="30").text


def test_a_choice_to_delete_counts_only_for_the_agent_and_the_upload_that_it_was_made_for(screen, owner, shop):
    first, second = shop(articles=ARTICLES), shop(articles=ARTICLES, name="other")
    shown = upload(screen(owner, "knowledge", agent=first.id, upload="1"), "a.md", "# Gifts\n\nWrapped.")
    shown.app.checkbox[0].check().run()
    shown.app.query_params["agent"] = second.id
    assert not shown.run().app.checkbox[0].value
    shown.app.checkbox[0].check().run()
    assert not upload(shown, "b.md", "# Locks\n\nStrong.").app.checkbox[0].value
