import json

import pytest

from core.authoring.personal import Replacer, find_replacements
from core.files import read_pasted_chat
from core.records.errors import Conflict, Forbidden, Invalid
from core.workspace import drafts, tests
from tests.fakes.provider import failure, in_turn
from tests.support import asks

ARTICLES = {
    "Returns": "A label costs €4. Return any item within 30 days.",
    "Password": "Choose Forgot password on the sign-in page.",
}
WRITTEN = {
    "name": "Return window",
    "customer": "Bought a lamp.",
    "goal": "Learn how long returns take.",
    "first_message": "Can I send it back?",
    "success_criteria": ["Says 30 days."],
}
CHAT = read_pasted_chat(
    "Customer: I'm Priya Shah.\nWhere is order 48213?\nAgent: Hello Priya, it comes in 3 days.\nCustomer: Thanks"
).transcript


@pytest.fixture
def agent(shop):
    return shop(articles=ARTICLES, kind="faq")


def draft(agent, *keys, use_model=False):
    causes = drafts.from_articles(agent.actor, agent.id, keys, use_model=use_model)
    return drafts.waiting(agent.actor, agent.id), causes


def from_chat(agent, **options):
    replace = Replacer(find_replacements([message.text for message in CHAT]))
    return drafts.from_chat(agent.actor, agent.id, CHAT, replace, **options)


def test_rule_made_drafts_say_so_and_count_only_once_accepted(owner, agent):
    waiting, _ = draft(agent, "returns", "password")
    assert [(one.test.script, one.test.must_say) for one in waiting] == [
        (("Returns",), ("€4",)),
        (("Password",), ("Forgot password",)),
    ]
    assert all("not by a model" in one.origin for one in waiting)
    assert tests.every(owner, agent.id) == []
    drafts.accept(owner, agent.id, [one.id for one in waiting])
    assert (agent.run().run.tally.passed, drafts.waiting(owner, agent.id)) == (2, [])


@pytest.mark.parametrize("fact", ["9:00", "9:30 am", "9am", "9h30", "18 h", "2 heures", "12 EUR", "5 pounds", "€ 4"])
def test_a_rule_made_draft_prefers_a_time_or_an_amount(owner, agent, fact):
    agent.write("Visiting", f"Our friendly workshop says {fact}, usually.")
    assert drafts.for_article(owner, agent.id, "visiting", "Visiting").values["must_say"] == [fact]


def test_uncovered_and_changed_articles_are_offered_and_the_new_fact_is_tested(owner, agent):
    agent.add_tests(asks("Label", "What does a return label cost?", must_say="€4"))
    agent.run()
    assert [article.title for article in drafts.uncovered_articles(owner, agent.id)] == ["Password"]
    draft(agent, "password")
    assert drafts.uncovered_articles(owner, agent.id) == []
    agent.write("Returns", ARTICLES["Returns"].replace("30", "14"))
    assert [article.title for article in drafts.changed_articles(owner, agent.id)] == ["Returns"]
    assert drafts.for_article(owner, agent.id, "returns", "Returns").values["must_say"] == ["14 days"]


def test_accepting_never_replaces_a_test_and_happens_once(owner, agent):
    agent.add_tests(asks("Returns", must_say="mine"))
    [one], _ = draft(agent, "returns")
    drafts.accept(owner, agent.id, [one.id])
    with pytest.raises(Conflict):
        drafts.accept(owner, agent.id, [one.id])
    assert [saved.test.name for saved in tests.every(owner, agent.id)] == ["Returns", "Returns 2"]


def test_a_draft_outlasts_a_refused_save(owner, agent):
    agent.add_tests(asks("Returns", must_say="mine"))
    [one], _ = draft(agent, "returns")
    with pytest.raises(Invalid):
        drafts.save_form(owner, agent.id, one.test, None, one.id, None)
    assert drafts.waiting(owner, agent.id) == [one]


def test_a_viewer_cannot_draft(as_role, agent):
    with pytest.raises(Forbidden):
        drafts.from_articles(as_role("viewer"), agent.id, ["returns"], use_model=False)


def test_a_model_that_makes_up_a_figure_is_asked_again(agent, connected):
    connected.on["DraftedTest"] = in_turn({**WRITTEN, "success_criteria": ["Says 60 days."]}, WRITTEN)
    [one], _ = draft(agent, "returns", use_model=True)
    assert "the number 60" in connected.calls[1].last
    assert (one.test.success_criteria, one.origin[:21]) == (("Says 30 days.",), "Written by fake-model")


def test_one_failed_article_does_not_lose_the_others(agent, connected):
    connected.on["DraftedTest"] = lambda call: WRITTEN if "Returns" in call.last else failure(400)(call)
    waiting, causes = draft(agent, "returns", "password", use_model=True)
    assert ([one.article for one in waiting], list(causes)) == (["returns"], ["password"])


def test_a_chat_becomes_exact_messages_with_stand_ins(agent):
    values = from_chat(agent, use_model=False).values
    assert (len(values["script"]), values["must_say"]) == (2, ["3 days"])
    assert not [detail for detail in ("Priya", "Shah", "48213") if detail in json.dumps(values)]


def test_a_model_gets_a_chat_only_with_its_stand_ins(agent, connected):
    connected.on["DraftedTest"] = {**WRITTEN, "success_criteria": ["Asks for the order number."]}
    assert from_chat(agent, use_model=True).values["goal"] == WRITTEN["goal"]
    [call] = connected.calls
    assert "Where is order" in call.last
    assert not [detail for detail in ("Priya", "Shah", "48213") if detail in call.text]
