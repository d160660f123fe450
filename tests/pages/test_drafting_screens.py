from core.records.article import Article
from core.workspace import agents, drafts
from tests.authoring.test_drafts import WRITTEN
from tests.fakes.provider import failure
from tests.pages.grids import grid_rows, type_in_grid
from tests.support import asks


def paste(shown, said):
    return shown.fill("The chat", f"Customer: {said}\nAgent: One moment.").run()


def test_a_detail_that_was_kept_in_one_chat_is_replaced_in_the_next(screen, owner, shop):
    shown = paste(screen(owner, "tests", agent=shop().id, adding="chat"), "Call me on 07911 123456.")
    assert "07911 123456" in type_in_grid(shown, {0: {"Replace": False}}).text
    assert "07911 123456" not in paste(shown, "My number is 07911 123456.").text


def test_two_people_never_get_one_stand_in_from_an_earlier_chat(screen, owner, shop):
    shown = paste(screen(owner, "tests", agent=shop().id, adding="chat"), "My name is Priya Shah.")
    rows = grid_rows(paste(shown, "My name is Emma Grant. My sister is Mrs Priya Shah."))
    assert len({row["Stand-in"] for row in rows}) == len(rows) == 4


def test_a_correction_outlasts_an_addition_to_the_same_chat(screen, owner, shop):
    shown = paste(screen(owner, "tests", agent=shop().id, adding="chat"), "I am priya@fastmail.com, of Zorblax")
    type_in_grid(shown, {0: {"Stand-in": "me@example.com"}}).app.multiselect[0].set_value(["Zorblax"])
    assert ("me@example.com" in shown.run().text, "of Zorblax" in shown.text) == (True, False)


def in_dialog(shown):
    """AppTest draws the whole screen again, so the dialog must be opened again too."""
    next(menu for menu in shown.app.menu_button if menu.label == "Other ways to add").click("Draft from articles")
    return shown


def test_drafting_again_asks_only_for_the_articles_that_got_no_draft(screen, owner, shop, connected):
    agent = shop(articles=dict.fromkeys(["Returns", "Delivery", "Gifts"], "Within 30 days."))
    connected.on["DraftedTest"] = lambda call: failure(400)(call) if "Gifts" in call.last else WRITTEN
    shown = in_dialog(screen(owner, "tests", agent=agent.id)).run()
    in_dialog(shown).click("Draft 3 tests")
    assert "2 drafts to read. 1 article got none." in shown.app.warning[0].value
    connected.on["DraftedTest"], paid = lambda _: WRITTEN, len(connected.calls)
    assert "Draft 1 test" in shown.buttons
    in_dialog(shown).click("Draft 1 test")
    assert len(connected.calls) == paid + 1
    assert sorted(draft.article for draft in drafts.waiting(owner, agent.id)) == ["delivery", "gifts", "returns"]


def test_a_changed_article_whose_draft_is_waiting_is_not_offered_again(screen, owner, shop):
    agent = shop([asks("Hello", must_say="hello")], {"Gifts": "Valid 2 years."}, kind="faq")
    agent.run()
    agent.write("Gifts", "Valid 3 years.")
    drafts.from_articles(owner, agent.id, ["gifts"], use_model=False)
    shown = in_dialog(screen(owner, "tests", agent=agent.id)).run()
    assert [box.value for box in shown.app.multiselect if box.label == "Articles"] == [[]]


def test_the_chosen_articles_stay_chosen_when_the_counts_change(screen, owner, shop):
    agent = shop(articles={"Returns": "Within 30 days.", "Delivery": "In 3 days.", "Gifts": "Valid 2 years."})
    shown = in_dialog(screen(owner, "tests", agent=agent.id)).run()
    shown.app.radio[0].set_value("Articles that I choose")
    in_dialog(shown).run().app.multiselect[0].set_value(["gifts"])
    in_dialog(shown).run()
    agent.write("Hours", "From 9:00.")
    in_dialog(shown).click("Draft 1 test")
    assert [draft.article for draft in drafts.waiting(owner, agent.id)] == ["gifts"]


def test_two_articles_of_one_title_are_both_drafted(screen, owner, shop):
    agent = shop()
    twins = [Article(title="Returns", body=f"Within {days} days.", id=str(days)) for days in (14, 30)]
    agents.update_articles(owner, agent.id, twins)
    in_dialog(in_dialog(screen(owner, "tests", agent=agent.id)).run()).click("Draft 2 tests")
    assert [draft.test.must_say for draft in drafts.waiting(owner, agent.id)] == [("14 days",), ("30 days",)]
