import pytest

from core.records.article import Article
from core.records.errors import Conflict
from core.records.test import Test
from core.workspace import agents, folders, previews, tests, versions
from tests.support import asks


def test_a_preview_of_tests_sorts_them_by_name_and_saves_nothing(owner, shop):
    agent = shop([asks("Same", must_say="a"), asks("Délai", must_say="a"), asks("Only here", must_say="a")])
    incoming = [Test.parse(asks(name, must_say=said)) for name, said in [("Same", "a"), ("delai", "b"), ("New", "c")]]
    preview = previews.of_tests(owner, agent.id, incoming)
    assert preview.sentence == "3 tests: 1 new, 1 changed and 1 already here."
    assert [test.name for test in preview.to_save] == ["New", "delai"]
    assert len(tests.every(owner, agent.id)) == 3


def test_a_preview_of_an_agent_lists_what_it_would_remove(owner, shop):
    agent = shop(articles={"Returns": "30 days."})
    folder = folders.export_agent(owner, agent.id)
    agent.write("Gifts", "We wrap them.")
    preview = previews.of_agent(owner, folder)
    assert (preview.existing.id, [(edit.title, edit.how) for edit in preview.edits]) == (
        agent.id,
        [("Gifts", "removed")],
    )


def test_a_restore_does_not_undo_what_its_preview_did_not_show(owner, shop):
    agent = shop(articles={"Returns": "30 days."})
    agent.write("Returns", "14 days.")
    previewed = agent.agent.version
    agent.write("Gifts", "We wrap them.")
    with pytest.raises(Conflict):
        agents.restore(owner, agent.id, 1, previewed)
    assert len(agents.restore(owner, agent.id, 1, previewed + 1)) == 2


def test_an_article_is_followed_through_an_upload_but_not_confused_with_another(owner, shop):
    agent = shop(articles={"Returns": "30 days.", "Gifts": "Wrapped."})
    returns, gifts = agents.spec(owner, agent.id).articles
    numbered = returns.but(id="7", body="14 days.")
    agents.update_articles(owner, agent.id, [numbered], ["returns"], "Uploaded")
    agents.update_articles(owner, agent.id, [Article(title="Locks", body="Strong.")], ["gifts"], "Uploaded")
    assert [versions.what_became_of(owner, agent.id, each) for each in (returns, gifts)] == [numbered, None]
