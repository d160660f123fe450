import asyncio
import re

from tests.fakes.provider import failure, in_turn

BRIEF = {"customer": "A German customer", "goal": "Get a refund", "success_criteria": "Asks for the order number"}


def said(outcome, role):
    return [message.text for message in outcome.transcript if message.role == role]


async def test_a_last_message_still_gets_its_answer(played, provider):
    provider.on["CustomerTurn"] = {"message": "Yes, go ahead", "done": True}
    outcome = await played(**BRIEF, first_message="Refund, please")
    assert said(outcome, "customer") == ["Refund, please", "Yes, go ahead"]
    assert provider.of("agent")[-1].last == "Yes, go ahead"
    assert (outcome.transcript[-1].role, outcome.ending) == ("agent", "customer_done")


async def test_a_customer_may_leave_without_a_word(played, provider):
    provider.on["CustomerTurn"] = {"message": "", "done": True}
    outcome = await played(**BRIEF, first_message="Refund, please")
    assert (len(outcome.transcript), outcome.verdict) == (2, "pass")


async def test_max_turns_counts_agent_replies_and_the_chat_is_still_judged(played, provider):
    outcome = await played(**BRIEF, first_message="Refund, please", max_turns=4)
    assert len(said(outcome, "agent")) == 4
    assert (outcome.ending, outcome.verdict, len(provider.calls)) == ("max_turns", "pass", 8)


async def test_the_customer_opens_the_chat_and_never_sees_the_criteria(played, provider):
    provider.on["CustomerTurn"] = in_turn({"message": "", "done": True}, {"message": "Guten Tag", "done": False})
    outcome = await played(**BRIEF, max_turns=2)
    assert said(outcome, "customer")[0] == "Guten Tag"
    assert all("German" in call.text and "Asks for the" not in call.text for call in provider.of("CustomerTurn"))


async def test_max_turns_does_not_cut_a_script_short(played, provider):
    outcome = await played(script="One\nTwo\nThree", max_turns=1, must_say="glad")
    assert said(outcome, "customer") == ["One", "Two", "Three"]
    assert (outcome.verdict, outcome.cast.customer, provider.of("CustomerTurn")) == ("pass", "", [])


async def test_fifty_chats_at_once_never_see_each_other(played, provider, open_services):
    provider.delay = 0.01
    provider.on["agent"] = lambda call: " ".join(re.findall(r"ORD-\d+", call.text))
    provider.on["CustomerTurn"] = lambda call: call.filled(message=" ".join(re.findall(r"ORD-\d+", call.text)))
    services = await open_services(provider.connection())
    tests = [{**BRIEF, "goal": f"Refund ORD-{number}", "max_turns": 2} for number in range(50)]
    outcomes = await asyncio.gather(*(played(services=services, **test) for test in tests))
    seen = [set(re.findall(r"ORD-\d+", outcome.model_dump_json())) for outcome in outcomes]
    assert seen == [{f"ORD-{number}"} for number in range(50)]


async def test_an_outage_mid_chat_keeps_what_was_said(played, provider):
    provider.on["agent"] = in_turn("Hello.", failure(500))
    outcome = await played(script="One\nTwo", must_say="30 days")
    assert (outcome.verdict, len(outcome.transcript)) == ("error", 3)
    assert "failed (500)" in outcome.reason
