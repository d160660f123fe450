from core.workspace import tests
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
    form = (
        new_test_form(screen, owner, shop(tools=["orders"]))
        .fill("Name", "No refund")
        .fill("First message", "Hi")
    )
    assert 'no tool named "refnud"' in form.fill("Must not use", "refnud").click("Save").text


def test_two_editors_do_not_silently_overwrite_each_other(screen, owner, as_role, shop):
    agent = shop([asks("Returns", must_say="30 days")], kind="faq")
    form = screen(owner, "tests", agent=agent.id).click("Edit")
    [opened] = tests.every(owner, agent.id)
    tests.save(as_role("editor"), agent.id, opened.test.but(must_say=("14 days",)), opened)
    assert "Editor changed this test" in form.fill("Must say", "60 days").click("Save").text
    assert tests.every(owner, agent.id)[0].test.must_say == ("14 days",)
    form.click("Save")
    assert tests.every(owner, agent.id)[0].test.must_say == ("60 days",)


def test_search_and_tags_narrow_the_list(screen, owner, shop):
    agent = shop(
        [asks("Délai de retour", must_say="30", tags="fr"), asks("Shipping", must_say="free")], kind="faq"
    )
    listed = screen(owner, "tests", agent=agent.id).fill("Search", "delai").run()
    assert ("Délai de retour" in listed.text, "Shipping" in listed.text) == (True, False)
    assert [saved.test.name for saved in tests.search(owner, agent.id, tags=["fr"])] == ["Délai de retour"]
