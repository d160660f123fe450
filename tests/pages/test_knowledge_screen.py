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
    assert held(agent)["Returns"] == "14 days."
    form.click("Save")
    assert held(agent)["Returns"] == "60 days."


def test_what_was_typed_outlives_an_article_that_someone_deletes(screen, owner, shop):
    agent = shop(articles=ARTICLES)
    form = screen(owner, "knowledge", agent=agent.id, article="Returns")
    agents.update_articles(owner, agent.id, [], ["returns"])
    assert "Someone else changed or deleted" in form.fill("Text", "60 days.").click("Save").text
    form.click("Save")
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
