import pytest

from core.records.agent import AgentSpec
from core.records.article import Article
from core.records.errors import Conflict, Forbidden, Invalid
from core.records.folder import AgentFolder
from core.records.limits import Limits
from core.records.test import Test
from core.workspace import agents, folders, limits, tests
from tests.support import Shop, asks

ACTION = {"name": "stock", "method": "GET", "url": "https://shop.example/stock"}


def folder(articles=None, suite=(), **settings):
    written = [{"title": title, "body": body} for title, body in (articles or {"Returns": "30 days"}).items()]
    return AgentFolder.parse({"spec": {"settings": {"name": "shop", **settings}, "articles": written}, "tests": suite})


def imported(actor, contents):
    folders.import_agent(actor, contents)
    return Shop(actor, agents.find(actor, "shop").id)


def test_a_version_is_made_only_when_something_differs(owner):
    shop = imported(owner, folder({"Returns": "30 days", "Gifts": "Wrapped"}))
    assert not folders.import_agent(owner, folder({"Gifts": "Wrapped", "Returns": "30 days"})).new_version
    assert folders.import_agent(owner, folder()).articles_removed == ("Gifts",)
    agents.restore(owner, shop.id, 1)
    latest = agents.versions(owner, shop.id)[0]
    assert (latest.number, latest.author, latest.note) == (3, "Owner", "Restored version 1")
    assert agents.spec(owner, shop.id) == agents.spec(owner, shop.id, 1)


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (lambda shop: shop.write("Returns", "14 days"), 'the article "Returns"'),
        (lambda shop: shop.write("Gifts", "Wrapped"), 'the article "Gifts"'),
        (lambda shop: agents.update_articles(shop.actor, shop.id, [], ["returns"]), 'the article "Returns"'),
        (lambda shop: shop.set(instructions="Be brief."), "the instructions"),
        (lambda shop: shop.add_tests(asks("Hi", must_say="hello")), 'the test "Hi"'),
        (lambda shop: tests.delete(shop.actor, shop.id, tests.every(shop.actor, shop.id)[0]), 'the test "Hi"'),
    ],
)
def test_a_stale_folder_cannot_undo_an_edit_made_in_the_dashboard(owner, edit, named):
    stale = folder(suite=[asks("Hi", must_say="hi")])
    edit(shop := imported(owner, stale))
    edited = folders.export_agent(owner, shop.id)
    with pytest.raises(Conflict, match=named):
        folders.import_agent(owner, stale)
    assert folders.export_agent(owner, shop.id) == edited
    folders.import_agent(owner, stale, overwrite=True)
    assert folders.export_agent(owner, shop.id) == stale


def test_a_folder_that_has_caught_up_imports_and_leaves_other_tests_alone(owner):
    shop = imported(owner, folder())
    shop.write("Returns", "14 days")
    shop.add_tests(asks("Only here", must_say="hi"))
    folders.import_agent(owner, folder({"Returns": "14 days"}, instructions="Be brief."))
    folders.import_agent(owner, folder({"Returns": "7 days"}))
    assert [saved.test.name for saved in tests.every(owner, shop.id)] == ["Only here"]


def test_an_import_is_all_or_nothing(owner):
    shop = imported(owner, folder())
    limits.save(owner, Limits(tests_per_agent=1))
    with pytest.raises(Invalid, match="holds up to 1 test"):
        folders.import_agent(owner, folder({"Returns": "14 days"}, [asks(name, must_say="x") for name in "AB"]))
    assert (shop.agent.version, tests.every(owner, shop.id)) == (1, [])


def test_only_admins_choose_where_requests_go_on_every_path(owner, as_role):
    editor, shop = as_role("editor"), imported(owner, folder(actions=[ACTION]))
    shop.set(actions=[])
    for attempt in (
        lambda: Shop(editor, shop.id).set(actions=[ACTION]),
        lambda: agents.restore(editor, shop.id, 1),
        lambda: folders.import_agent(editor, folder(actions=[ACTION]), overwrite=True),
        lambda: agents.create(editor, AgentSpec.parse({"settings": {"name": "new", "actions": [ACTION]}})),
        lambda: Shop(editor, shop.id).set(monthly_message_cap=10**9),
    ):
        with pytest.raises(Forbidden, match="Only an admin"):
            attempt()
    assert shop.agent.version == 2


def test_two_people_may_edit_different_settings_but_not_the_same(owner, shop):
    agent = shop(articles={"Returns": "30 days"})
    opened, [article] = agent.agent.settings, agents.spec(owner, agent.id).articles
    agent.set(instructions="Theirs")
    agent.write("Returns", "14 days")
    agents.save_settings(owner, agent.id, opened, opened.but(guardrails=("Mine",)))
    with pytest.raises(Conflict, match="instructions"):
        agents.save_settings(owner, agent.id, opened, opened.but(instructions="Mine"))
    with pytest.raises(Conflict, match="Returns"):
        agents.save_article(owner, agent.id, article, Article(title="Returns", body="60 days"))
    assert (agent.agent.settings.instructions, agent.agent.settings.guardrails) == ("Theirs", ("Mine",))


def test_names_are_unique_whatever_their_case_and_copies_get_free_ones(owner, shop):
    agent, test = shop([asks("Délai", must_say="x")]), Test.parse(asks("DELAI", must_say="y"))
    with pytest.raises(Invalid, match="Another test"):
        tests.save(owner, agent.id, test)
    assert [tests.duplicate(owner, agent.id, test).test.name for _ in range(2)] == ["DELAI (copy)", "DELAI (copy) 2"]
    with pytest.raises(Invalid, match="Another agent"):
        shop(name="SHOP")


def test_a_result_stated_for_a_missing_tool_is_warned_of_before_a_run(owner, shop):
    test = Test.parse(asks("Late", must_say="late", tool_results="order: It is late"))
    [warning] = tests.impossible_checks(owner, shop(tools=["orders"]).id, test)
    assert 'a result for "order"' in warning
