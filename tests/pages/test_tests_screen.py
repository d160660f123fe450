import re

import pytest

from core.workspace import drafts, judging, tests
from tests.support import asks


def new_test_form(screen, actor, agent):
    return screen(actor, "tests", agent=agent.id).click("Add a test")


def test_a_rejected_form_says_why_and_keeps_what_was_typed(screen, owner, shop, connected):
    agent = shop()
    form = new_test_form(screen, owner, agent).fill("Name", "x" * 81).fill("Goal", "A refund").click("Save")
    assert "At most 80 characters; this has 81." in form.text
    form.fill("Name", "Refund").click("Save")
    assert "at least one criterion or rule check" in form.text
    form.fill("Success criteria", "Asks for the order number").click("Save")
    assert [saved.test.goal for saved in tests.every(owner, agent.id)] == ["A refund"]


def test_without_a_model_the_form_says_what_the_test_needs_before_saving(screen, owner, shop):
    agent = shop(kind="faq")
    form = new_test_form(screen, owner, agent).fill("Name", "Refund").fill("Goal", "A refund")
    form.fill("Success criteria", "Is polite").click("Save")
    assert "needs a model for the customer and judge" in form.text
    assert "Connect a model" in form.text
    assert "Use exact messages and required phrases" in form.buttons
    assert tests.every(owner, agent.id) == []
    form.click("Save")
    assert len(tests.every(owner, agent.id)) == 1


def test_a_misspelt_tool_is_warned_of(screen, owner, shop, connected):
    form = new_test_form(screen, owner, shop(tools=["orders"])).fill("Name", "No refund").fill("First message", "Hi")
    assert 'no tool named "refnud"' in form.fill("Must not use", "refnud").click("Save").text


def test_two_editors_do_not_silently_overwrite_each_other(screen, owner, as_role, shop):
    agent = shop([asks("Returns", must_say="30 days")], kind="faq")
    form = screen(owner, "tests", agent=agent.id).click("Edit")
    [opened] = tests.every(owner, agent.id)
    tests.save(as_role("editor"), agent.id, opened.test.but(must_say=("14 days",)), opened)
    assert "Editor changed this test" in form.fill("Must say", "60 days").click("Save").text
    assert "Save" not in form.fill("Must say", "90 days").run().buttons
    assert tests.every(owner, agent.id)[0].test.must_say == ("14 days",)
    form.click("Keep mine")
    assert tests.every(owner, agent.id)[0].test.must_say == ("90 days",)


@pytest.mark.parametrize(("choice", "left"), [("Keep mine", 1), ("Leave it deleted", 0)])
def test_a_test_that_someone_deleted_comes_back_only_by_choice(screen, owner, shop, choice, left):
    agent = shop([asks("Returns", must_say="30 days")], kind="faq")
    form = screen(owner, "tests", agent=agent.id).click("Edit")
    tests.delete(owner, agent.id, *tests.every(owner, agent.id))
    assert "Continue" not in form.fill("Must say", "60 days").click("Save").click(choice).buttons
    assert len(tests.every(owner, agent.id)) == left


def test_search_and_tags_narrow_the_list(screen, owner, shop):
    agent = shop([asks("Délai de retour", must_say="30", tags="fr"), asks("Shipping", must_say="free")], kind="faq")
    listed = screen(owner, "tests", agent=agent.id).fill("Search", "delai").run()
    assert ("Délai de retour" in listed.text, "Shipping" in listed.text) == (True, False)
    assert [saved.test.name for saved in tests.search(owner, agent.id, tags=["fr"])] == ["Délai de retour"]


def typed_in(form, label):
    return next(box.value for box in [*form.app.text_input, *form.app.text_area] if box.label == label)


def test_exact_messages_make_a_test_that_runs_and_the_criteria_wait_in_a_draft(screen, owner, shop):
    agent = shop(articles={"Returns": "Return any item within 30 days."}, kind="faq")
    form = new_test_form(screen, owner, agent).fill("Name", "Returns").fill("Goal", "Return an item")
    form.fill("Success criteria", "Says 30 days").run().click("Use exact messages and required phrases").click("Save")
    assert agent.run().run.tally.passed == 1
    assert tests.every(owner, agent.id)[0].test.goal == "Return an item"
    assert [draft.test.success_criteria for draft in drafts.waiting(owner, agent.id)] == [("Says 30 days",)]


def test_exact_messages_ask_for_what_they_lack_in_their_own_terms(screen, owner, shop):
    form = new_test_form(screen, owner, shop(kind="faq")).fill("Name", "Returns")
    assert "Connect a model" in form.text
    assert "Use exact messages and required phrases" not in form.buttons
    refused = form.click("Save").text
    assert "Write what the customer says" in refused
    assert "Give a phrase" in refused


def test_an_agent_that_itself_needs_a_model_is_not_offered_a_false_remedy(screen, owner, shop):
    form = new_test_form(screen, owner, shop(kind="llm"))
    assert "this agent needs one to answer" in form.text
    assert "Use exact messages and required phrases" not in form.buttons


def test_advice_follows_the_save_and_does_not_block_it(screen, owner, shop):
    agent = shop(kind="faq")
    form = new_test_form(screen, owner, agent).fill("Name", "Calm").fill("First message", "Hi")
    assert "would pass this test" in form.fill("Must not say", "idiot").click("Save").text
    assert len(tests.every(owner, agent.id)) == 1
    assert typed_in(form.click("Improve it"), "Must not say") == "idiot"


def test_a_half_written_form_outlasts_cancel_and_a_new_tab_and_is_its_writers_alone(screen, owner, as_role, shop):
    agent = shop(kind="faq")
    assert "Discard it" in new_test_form(screen, owner, agent).fill("Goal", "A refund").click("Cancel").buttons
    assert "Continue" not in screen(as_role("editor"), "tests", agent=agent.id).buttons
    assert typed_in(screen(owner, "tests", agent=agent.id).click("Continue"), "Goal") == "A refund"


def test_a_temperament_keeps_what_was_typed(screen, owner, shop, connected):
    form = new_test_form(screen, owner, shop()).fill("Name", "Late").fill("Customer", "Ordered a lamp.")
    form.app.pills[0].set_value(["Impatient"])
    assert typed_in(form.run(), "Customer").startswith("Ordered a lamp.\nImpatient")
    assert typed_in(form, "Name") == "Late"


def test_an_empty_screen_offers_the_starters(screen, owner, shop):
    agent = shop(articles={"Delivery": "It takes 3 days."}, kind="faq")
    screen(owner, "tests", agent=agent.id).click("Use").click("Save")
    assert [saved.test.must_say for saved in tests.every(owner, agent.id)] == [("3 days",)]


def test_a_draft_that_is_edited_and_saved_stops_being_a_draft(screen, owner, shop):
    agent = shop(articles={"Delivery": "It takes 3 days."}, kind="faq")
    drafts.from_articles(owner, agent.id, ["delivery"], use_model=False)
    screen(owner, "tests", agent=agent.id).click("Edit").fill("Name", "Mine").click("Save")
    assert ([saved.test.name for saved in tests.every(owner, agent.id)], drafts.waiting(owner, agent.id)) == (
        ["Mine"],
        [],
    )


def test_editing_one_field_leaves_all_others_as_they_were(screen, owner, shop, connected):
    fields = {"tool_results": {"orders": {"late": True}}, "expect_handoff": "any", "max_reply_length": 600}
    agent = shop([asks("Late", max_turns=2, **fields)], tools=["orders"])
    [before] = tests.every(owner, agent.id)
    screen(owner, "tests", agent=agent.id).click("Edit").fill("Maximum reply length", None).click("Save")
    assert tests.every(owner, agent.id)[0].test == before.test.but(max_reply_length=None)


def test_an_edit_after_a_run_can_be_checked_from_the_list(screen, owner, shop):
    agent = shop([asks("Returns", must_say="30 days")], kind="faq")
    agent.run()
    listed = screen(owner, "tests", agent=agent.id)
    assert "Check changes" not in listed.buttons
    assert "filled in with this change" not in listed.click("Edit").text
    assert "Check changes" in listed.fill("Must say", "14 days").click("Save").buttons


def test_a_draft_that_the_model_cannot_write_says_how_to_go_on_without_it(screen, owner, shop, connected):
    connected.on["DraftedTest"] = lambda _: "Not a test."
    shown = screen(owner, "tests", agent=shop().id, adding="chat")
    shown.fill("The chat", "Customer: When is my refund due?\nAgent: In 5 days.").run().click("Draft the test")
    assert "The model could not write this test" in shown.app.error[0].value
    shown.app.toggle[0].set_value(False)
    assert typed_in(shown.click("Draft the test"), "Exact messages") == "When is my refund due?"


def test_editing_one_tools_line_leaves_the_others_as_they_were(screen, owner, shop, connected):
    results = {"orders": {"état": "expédié"}, "booking": "Monday: full\nTuesday: free", "lead_form": "Sent"}
    failures = {"web_search": "Down\nStatus: 503", "live_chat": "Closed"}
    fields = {"must_say": "x", "tool_results": results, "tool_failures": failures}
    agent = shop([asks("Late", **fields)], tools=[*results, *failures])
    form = screen(owner, "tests", agent=agent.id).click("Edit")
    form.fill("Tool results", typed_in(form, "Tool results").replace("Sent", "Lost"))
    form.fill("Tool failures", typed_in(form, "Tool failures").replace("Closed", "Busy")).click("Save")
    [saved] = tests.every(owner, agent.id)
    assert saved.test.tool_results == {**results, "lead_form": "Lost"}
    assert saved.test.tool_failures == {**failures, "live_chat": "Busy"}


def folded_away(form):
    closed = [section for section in form.app.expander if not section.proto.expanded]
    return [getattr(element, "label", "") for section in closed for element in section]


def test_nothing_that_is_switched_on_or_refused_is_folded_away(screen, owner, shop, connected):
    agent = shop([{"name": "Exact", "script": "Hi", "must_say": "x", "allow_read_only_actions": True}])
    form = screen(owner, "tests", agent=agent.id).click("Edit")
    assert "Allow read-only actions" not in folded_away(form)
    form.fill("First message", "Hello").fill("Handoff by turn", 2).click("Save")
    assert "already say how the chat starts" in form.text
    assert {"First message", "Handoff by turn"}.isdisjoint(folded_away(form))


def test_each_test_links_to_its_latest_verdict(screen, owner, shop):
    window = asks("Window", "Returns?", must_say="30 days")
    agent = shop([window], {"Returns": "Returns take 30 days."}, kind="faq")
    agent.run()
    agent.write("Returns", "Returns take 14 days.")
    [latest] = agent.run(repeat=2).tests
    agent.add_tests(asks("New", must_say="x"))
    listed = screen(owner, "tests", agent=agent.id)
    [verdict] = [link.proto for link in listed.app.main.get("page_link") if "Fail" in link.proto.label]
    assert latest.telling.id in verdict.query_string
    assert ("Not run" in listed.text, "Pass" in listed.text, "Edited since" in listed.text) == (True, False, False)
    agent.add_tests({**window, "must_say": "14 days"})
    assert "Edited since" in listed.run().text


def test_an_untouched_form_follows_the_saved_test(screen, owner, shop):
    agent = shop([asks("Returns", must_say="30 days")], kind="faq")
    form = screen(owner, "tests", agent=agent.id).click("Edit")
    agent.add_tests(asks("Returns", must_say="14 days"))
    assert typed_in(form.run(), "Must say") == "14 days"


def test_a_second_opinion_on_an_old_run_is_not_the_latest_verdict(owner, shop, connected):
    agent = shop([asks("Polite", success_criteria="Is polite")])
    old, [latest] = agent.run().run, agent.run().tests
    agent.finish(judging.judge_again(owner, old.id))
    assert [*tests.latest_results(owner, agent.id, tests.every(owner, agent.id)).values()] == [latest.telling]


def listed(shown):
    return re.findall(r"^\*\*(Test \d+|Newest)\*\*", shown.text, re.MULTILINE)


def test_an_edited_test_stays_on_its_page_and_a_new_one_comes_first(screen, owner, shop):
    agent = shop([asks(f"Test {n}", must_say="30 days") for n in range(30)], kind="faq")
    shown = screen(owner, "tests", agent=agent.id)
    shown.app.session_state["tests-of-2"] = 2
    shown.run().app.button(f"edit-{tests.every(owner, agent.id)[27].id}").click()
    shown.run().fill("Must say", "60 days").click("Save")
    assert listed(shown) == [f"Test {n}" for n in range(25, 30)]

    shown.fill("Search", "Test 2").run().click("Add a test").fill("Name", "Newest")
    shown.fill("Exact messages", "Hi").fill("Must say", "Hello there").click("Save")
    assert listed(shown)[:2] == ["Newest", "Test 0"]
    assert listed(shown.click("Edit").fill("Must say", "Good day").click("Save"))[:2] == ["Newest", "Test 0"]


def test_a_page_says_how_many_tests_follow_it(screen, owner, shop):
    agent = shop([asks(f"Test {n}", must_say="30 days") for n in range(30)], kind="faq")
    shown = screen(owner, "tests", agent=agent.id)
    assert "5 more tests after this page" in shown.text
    shown.app.session_state["tests-of-2"] = 2
    assert "after this page" not in shown.run().text
