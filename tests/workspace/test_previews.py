from core.records.test import Test
from core.workspace import folders, previews, tests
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
