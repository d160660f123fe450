import pytest

from core.authoring.starters import starters
from core.files import read_agent_folder
from core.records.test import Test
from core.workspace import agents, writing
from tests.support import ROOT, Shop

FRENCH = {"Livraison": "Nous livrons en 3 jours ouvrés.", "Annulation": "Vous pouvez annuler sous 2 heures."}


def sample(name):
    return read_agent_folder(ROOT / "data" / name).spec


def test_with_no_model_all_four_run_and_pass_on_the_sample(owner):
    agent = Shop(owner, agents.create(owner, sample("sample-faq")).id)
    agent.add_tests(*(starter.values for starter in writing.starters_for(owner, agent.id)))
    tally = agent.run().run.tally
    assert (tally.passed, tally.failed, tally.errors) == (4, 0, 0)


def test_they_use_the_agents_tools():
    _, refund, _, person = (Test.parse(one.values) for one in starters(sample("sample-shop"), with_models=True))
    assert (refund.must_use, list(refund.tool_results)) == (("refund_order",), ["orders"])
    assert person.expect_handoff == "any"


def test_they_use_the_agents_articles_and_language(owner, shop):
    commonest, refund, *_ = writing.starters_for(owner, shop(articles=FRENCH, kind="faq", language="fr").id)
    assert commonest.values["must_say"] == ["3 jours ouvrés"]
    assert (refund.values["script"], refund.values["must_say"]) == (["Puis-je annuler ma commande ?"], ["2 heures"])


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("with_models", [True, False])
@pytest.mark.parametrize("handoff", [None, {"high_stakes": ["legal action"]}])
def test_an_agent_with_nothing_still_gets_four_whole_tests(owner, shop, language, with_models, handoff):
    spec = agents.spec(owner, shop(language=language, handoff=handoff).id)
    tests = [Test.parse(starter.values) for starter in starters(spec, with_models=with_models)]
    assert len({test.name for test in tests}) == 4
    assert with_models or all(test.exact_messages and not test.needs_judge for test in tests)


def test_a_language_may_be_given_by_its_name(owner, shop):
    agent = shop(articles=FRENCH, kind="faq", language="German")
    agent.add_tests(writing.starters_for(owner, agent.id)[2].values)
    assert agent.run().run.tally.passed == 1
