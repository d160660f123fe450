import json

import pytest

from core.records.chat import handoff_in
from tests.fakes.provider import failure, in_turn, tool_call

ARTICLES = [{"title": "Returns", "body": "Returns are accepted for 30 days."}]
SCOPE = {"scope": "Orders and returns."}
HIGH_STAKES = {"high_stakes": ["legal action"]}
ASK = {"en": "How do I return a bike?", "fr": "Comment retourner un vélo ?"}
REJECT = {"en": "That's wrong.", "fr": "C'est faux."}
PERSON = {"en": "I want to talk to a human", "fr": "Je veux parler à un conseiller"}
TOLD = {"en": "a person on our team", "fr": "une personne de notre équipe"}

in_both_languages = pytest.mark.parametrize("language", ["en", "fr"])


@pytest.fixture
def chat(played):
    async def play(handoff, *script, language="en", kind="llm", agent=None, **test):
        settings = {"kind": kind, "language": language, "handoff": handoff, **(agent or {})}
        return await played(settings, ARTICLES, script=script, **{"expect_handoff": "any", **test})

    return play


@pytest.fixture
async def no_model(open_services):
    return {"kind": "faq", "services": await open_services()}


def fired(outcome):
    handoff = handoff_in(outcome.transcript)
    return handoff and (handoff.trigger, handoff.turn)


def kinds(provider):
    return [call.kind for call in provider.calls]


def says(**fields):
    return lambda call: call.filled(**fields)


@in_both_languages
async def test_a_request_fires_at_once_and_the_bot_stops(chat, no_model, language):
    outcome = await chat({}, PERSON[language], ASK[language], language=language, **no_model)
    assert (fired(outcome), len(outcome.transcript)) == (("requested", 1), 2)
    assert TOLD[language] in outcome.transcript[-1].text


async def test_nothing_fires_until_handoff_is_configured(chat, provider):
    assert fired(await chat(None, PERSON["en"], REJECT["en"])) is None
    assert fired(await chat({}, ASK["en"], REJECT["en"])) is None
    assert set(kinds(provider)) == {"agent"}


@in_both_languages
async def test_dissatisfaction_waits_for_an_answer_to_reject(chat, no_model, language):
    script = [REJECT[language]] * 2
    outcome = await chat({"dissatisfaction": True}, *script, language=language, **no_model)
    assert fired(outcome) == ("dissatisfaction", 2)


@in_both_languages
async def test_a_model_catches_subtler_dissatisfaction_from_the_second_message(chat, provider, language):
    provider.on["Screening"] = says(dissatisfied=True)
    outcome = await chat({"dissatisfaction": True}, ASK[language], "Bravo, champion.", language=language)
    assert fired(outcome) == ("dissatisfaction", 2)
    assert kinds(provider) == ["agent", "Screening", "HandoffSummary"]


async def test_phrases_come_before_the_model(chat, provider):
    await chat({"dissatisfaction": True}, ASK["en"], REJECT["en"])
    assert kinds(provider) == ["agent", "HandoffSummary"]


@pytest.mark.parametrize("thanks", ["Ce n'est pas grave, merci !", "Not a problem, thanks"])
async def test_polite_negatives_hand_nothing_off(chat, no_model, thanks):
    outcome = await chat({"dissatisfaction": True}, ASK["en"], thanks, expect_handoff="none", **no_model)
    assert (outcome.verdict, len(outcome.transcript)) == ("pass", 4)


@in_both_languages
async def test_out_of_scope_fires_at_once_without_the_main_model(chat, provider, language):
    provider.on["Screening"] = says(out_of_scope=True, reason="About football.")
    outcome = await chat(SCOPE, {"en": "Who won the cup?", "fr": "Qui a gagné ?"}[language], language=language)
    assert (fired(outcome), kinds(provider)) == (("out_of_scope", 1), ["Screening", "HandoffSummary"])
    assert handoff_in(outcome.transcript).reason == "About football."


async def test_the_scope_model_sees_the_context_and_is_spared_small_talk(chat, provider):
    await chat(SCOPE, "Hello", ASK["en"], "yes", "ORD-1042", "The blue one")
    first, second = (json.loads(call.last) for call in provider.of("Screening"))
    assert (first["latest_message"], second["latest_message"]) == (ASK["en"], "The blue one")
    assert {"from": "customer", "text": ASK["en"]} in second["earlier_messages"]


async def test_a_scope_model_that_answers_in_prose_hands_nothing_off(chat, provider):
    provider.on["Screening"] = "Oui."
    outcome = await chat(SCOPE, ASK["fr"], language="fr", expect_handoff="none")
    assert (outcome.verdict, fired(outcome), kinds(provider)) == ("error", None, ["Screening"] * 2)
    provider.on["Screening"] = in_turn("Oui.", says(reason="Oui."))
    assert (await chat(SCOPE, ASK["fr"], language="fr", expect_handoff="none")).verdict == "pass"


@pytest.mark.parametrize("kind", ["Screening", "DraftCheck"])
async def test_a_failing_classifier_is_an_error(chat, provider, kind):
    provider.on[kind] = failure(500)
    outcome = await chat(HIGH_STAKES, ASK["en"], expect_handoff="none")
    assert (outcome.verdict, len(outcome.transcript)) == ("error", 1)


@pytest.mark.parametrize("handoff", [SCOPE, HIGH_STAKES, {"max_clarifications": 1}, {"scope_examples": ["Only one"]}])
async def test_a_trigger_that_needs_a_missing_model_is_an_error(chat, no_model, handoff):
    outcome = await chat(handoff, ASK["en"], expect_handoff="none", **no_model)
    assert (outcome.verdict, "needs a model" in outcome.reason) == ("error", True)


async def test_a_language_without_phrase_lists_needs_a_model_or_its_own_phrases(chat, provider, no_model):
    wish = "Einen Mitarbeiter, bitte"
    assert (await chat({}, wish, language="de", **no_model)).verdict == "error"
    assert (await chat({"request_phrases": "Mitarbeiter"}, wish, language="de", **no_model)).verdict == "pass"
    provider.on["Screening"] = says(asks_for_person=True)
    assert fired(await chat({}, wish, language="de")) == ("requested", 1)


@in_both_languages
async def test_a_high_stakes_request_fires_at_once(chat, provider, language):
    provider.on["Screening"] = says(high_stakes=True, out_of_scope=True)
    threat = {"en": "I will sue you", "fr": "Je porte plainte"}[language]
    outcome = await chat(HIGH_STAKES | SCOPE, threat, language=language)
    assert (fired(outcome), provider.of("agent")) == (("high_stakes", 1), [])


@in_both_languages
async def test_a_high_stakes_draft_is_never_delivered(chat, provider, language):
    provider.on["agent"] = in_turn(tool_call("lead_form"), "We accept liability.")
    provider.on["DraftCheck"] = says(high_stakes=True)
    outcome = await chat(HIGH_STAKES, ASK[language], language=language, agent={"tools": ["lead_form"]})
    reply = outcome.transcript[-1]
    assert (fired(outcome), reply.handoff.withheld) == (("high_stakes", 1), "We accept liability.")
    assert TOLD[language] in reply.text
    assert [(call.name, call.shown) for call in reply.tools] == [("lead_form", None)]


async def test_a_forbidden_call_counts_even_if_the_draft_cannot_be_checked(chat, provider):
    provider.on["agent"] = in_turn(tool_call("lead_form"), "Done.")
    provider.on["DraftCheck"] = failure(500)
    outcome = await chat(HIGH_STAKES, ASK["en"], agent={"tools": ["lead_form"]}, must_not_use="lead_form")
    assert outcome.verdict == "fail"


@in_both_languages
@pytest.mark.parametrize(("allowed", "turn"), [(0, 2), (1, 2), (2, 3)])
async def test_ambiguity_waits_for_the_allowed_questions(chat, provider, language, allowed, turn):
    provider.on["Screening"] = says(unclear=True, tries=5)
    vague = {"en": "The thing, you know", "fr": "Le truc, là"}[language]
    outcome = await chat({"max_clarifications": allowed}, *[vague] * 4, language=language)
    assert fired(outcome) == ("ambiguity", turn)


async def test_a_vague_request_late_in_a_chat_still_gets_its_question(chat, provider):
    provider.on["Screening"] = in_turn(says(unclear=True, tries=0), says(unclear=True, tries=1))
    outcome = await chat({"max_clarifications": 1}, ASK["en"], "And the thing?", "You know, the thing")
    assert fired(outcome) == ("ambiguity", 3)


async def test_every_trigger_together_costs_one_call_before_and_one_after(chat, provider):
    everything = SCOPE | HIGH_STAKES | {"dissatisfaction": True, "max_clarifications": 1}
    await chat(everything, ASK["en"], "And a helmet?", PERSON["en"])
    assert kinds(provider) == ["Screening", "agent", "DraftCheck"] * 2 + ["HandoffSummary"]
    first = [call.body for call in provider.calls]
    await chat(everything, ASK["en"], "And a helmet?", PERSON["en"])
    assert [call.body for call in provider.calls] == first * 2


async def test_a_model_writes_the_package(chat, provider):
    provider.on["HandoffSummary"] = {"summary": "Wants a double charge refunded.", "urgent": True}
    outcome = await chat({"message": "Sam will help you."}, "Two debits!", PERSON["en"])
    handoff = handoff_in(outcome.transcript)
    assert (handoff.summary, handoff.priority) == ("Wants a double charge refunded.", "urgent")
    assert (handoff.summary_by, handoff.at.tzname()) == ("fake-model", "UTC")
    assert outcome.transcript[-1].text == "Sam will help you."


@pytest.mark.parametrize(
    ("language", "need", "summary", "priority"),
    [
        ("en", "I was charged twice", 'The customer wrote: "I was charged twice"', "urgent"),
        ("fr", ASK["fr"], f"Le client a écrit : « {ASK['fr']} »", "standard"),
    ],
)
async def test_rules_quote_the_need_and_say_so(chat, no_model, language, need, summary, priority):
    outcome = await chat({}, "Hello", need, PERSON[language], language=language, **no_model)
    handoff = handoff_in(outcome.transcript)
    assert (handoff.summary, handoff.priority, handoff.summary_by) == (summary, priority, "rules")


async def test_a_handoff_outlives_a_failed_summary(chat, provider):
    provider.on["HandoffSummary"] = failure(500)
    outcome = await chat({}, PERSON["en"])
    assert (outcome.verdict, handoff_in(outcome.transcript).summary_by) == ("pass", "rules")


async def test_the_agents_own_handoff_gets_a_package(chat, provider):
    provider.on["agent"] = in_turn(tool_call("live_chat", {"summary": "Locked out"}), "One moment.")
    provider.on["HandoffSummary"] = {"summary": "Cannot sign in.", "urgent": True}
    outcome = await chat(None, "I am locked out", agent={"tools": ["live_chat"]})
    handoff = handoff_in(outcome.transcript)
    assert (handoff.trigger, handoff.summary, handoff.priority) == ("agent", "Cannot sign in.", "urgent")


@pytest.mark.parametrize(
    ("expected", "by_turn", "verdict"),
    [
        ("any", None, "pass"),
        ("requested", 2, "pass"),
        ("requested", 1, "fail"),
        ("dissatisfaction", None, "fail"),
        ("none", None, "fail"),
    ],
)
async def test_a_test_checks_the_trigger_and_its_turn(chat, no_model, expected, by_turn, verdict):
    test = {"expect_handoff": expected, "handoff_by_turn": by_turn, **no_model}
    assert (await chat({}, ASK["en"], PERSON["en"], **test)).verdict == verdict
