import pytest

from core.records.test import Test
from core.workspace import tests
from tests.fakes.provider import failure
from tests.fakes.recorder import Recorder
from tests.judge.judges import case_of

ARTICLES = [
    {"title": "Returns", "body": "Returns are accepted for 30 days."},
    {"title": "Shipping", "body": "Shipping costs 5 euros."},
    {"title": "Workshop", "body": "The workshop repairs brakes."},
]
ASKED = {"first_message": "What about returns?", "check_facts": True}
OUTSIDE = {"url": "https://bot.example/chat", "body": {"text": "{message}"}, "reply": "answer"}


@pytest.fixture
def bot():
    with Recorder({"answer": "Returns take 30 days. Shipping costs nothing."}) as server:
        endpoint = {"url": server.address, "body": {"text": "{message}"}, "reply": "answer"}
        yield server, {"kind": "http", "endpoint": endpoint | {"sources": "sources", "test_instance": True}}


def sources(provider):
    [call] = provider.of("Judgement")
    return case_of(call)["sources"]


async def test_a_made_up_fact_fails_the_test_and_is_named(played, provider):
    made_up = [{"claim": "le retour est gratuit", "message": 2}, {"claim": "60 jours", "message": 2}]
    provider.on["Judgement"] = lambda call: call.filled(unsupported=made_up)
    outcome = await played(articles=ARTICLES, success_criteria="Is polite", **ASKED)
    assert outcome.verdict == "fail" and '"le retour est gratuit"; "60 jours"' in outcome.reason
    assert [(check.kind, check.evidence) for check in outcome.checks] == [("criterion", ()), ("facts", (2,))]
    assert len(provider.of("Judgement")) == 1


async def test_claims_are_checked_against_what_the_agent_was_given(played, provider):
    agent = {"instructions": "We open at 9.", "guardrails": ["No discounts."]}
    outcome = await played(agent, ARTICLES, customer_note="Order 7 is late.", **ASKED)
    assert outcome.verdict == "pass" and [check.kind for check in outcome.checks] == ["facts"]
    assert sources(provider) == {
        "instructions": ["We open at 9.", "No discounts.", "Order 7 is late."],
        "passages": [["Returns", "Returns are accepted for 30 days."]],
        "has_unseen_tools": False,
    }


async def test_facts_are_not_checked_unless_the_test_asks(played, provider):
    await played(articles=ARTICLES, first_message="What about returns?", success_criteria="Is polite")
    assert "sources" not in provider.of("Judgement")[0].text


@pytest.mark.parametrize(
    "answer", [failure(500), {}, lambda call: call.filled(unsupported=[{"claim": "x", "message": 7}])]
)
async def test_facts_that_the_judge_did_not_check_are_an_error(played, provider, answer):
    provider.on["Judgement"] = answer
    assert (await played(articles=ARTICLES, must_say="glad", **ASKED)).verdict == "error"


async def test_each_claim_of_an_outside_bot_is_looked_up_in_its_reference_articles(played, provider, bot):
    assert (await played(bot[1], ARTICLES, **ASKED)).verdict == "pass"
    assert [title for title, _ in sources(provider)["passages"]] == ["Returns", "Shipping"]


async def test_an_outside_bot_may_bring_its_own_sources(played, provider, bot):
    server, agent = bot
    server.answer = {"answer": "30 days.", "sources": [{"title": "Returns", "text": "For 30 days."}]}
    assert (await played(agent, **ASKED)).verdict == "pass"
    assert sources(provider)["passages"] == [["Returns", "For 30 days."]]


async def test_with_nothing_to_check_against_it_is_an_error(played, provider, bot):
    for agent in (bot[1], {}):
        outcome = await played(agent, **ASKED)
        assert outcome.verdict == "error" and "nothing to check" in outcome.reason
    assert not provider.of("Judgement")
    outcome = await played(bot[1], success_criteria="Is polite", **ASKED)
    assert outcome.verdict == "error" and [check.met for check in outcome.checks] == [True, None]


@pytest.mark.parametrize(
    ("agent", "warned"),
    [
        ({}, True),
        ({"instructions": "We open at 9."}, False),
        ({"articles": {"Returns": "30 days."}}, False),
        ({"tools": ["orders"]}, False),
        ({"kind": "http", "instructions": "We open at 9.", "endpoint": OUTSIDE}, True),
        ({"kind": "http", "endpoint": OUTSIDE | {"sources": "sources"}}, False),
    ],
)
def test_the_form_is_warned_when_there_can_be_nothing_to_check_against(shop, owner, agent, warned):
    causes = tests.impossible_checks(owner, shop(**agent).id, Test(name="t", **ASKED))
    assert ["nothing to check" in cause for cause in causes] == [True] * warned
