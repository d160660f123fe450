import pytest

from core.records.errors import Forbidden, Invalid, Undecided
from core.records.test import Test
from core.workspace import handoffs, limits, playground
from core.workspace.playground import Chat
from tests.fakes.provider import failure, in_turn, tool_call
from tests.fakes.recorder import Recorder
from tests.support import asks

AGENT = {
    "instructions": "Be brief.",
    "tools": ["orders", "live_chat"],
    "articles": {"Returns": "Return an order within 30 days."},
    "procedures": [{"name": "refund", "trigger": "Refunds", "steps": [{"ask": "the order"}, {"act": "orders"}]}],
}


def chatted(actor, chat, *messages):
    for message in messages:
        chat = playground.say(actor, chat, message)
    return chat


def test_the_model_gets_the_same_requests_as_in_the_test_saved_from_the_chat(owner, shop, connected):
    answers = (tool_call("refund"), "Which?", tool_call("next_step", {"outcome": "done"}), tool_call("orders"), "OK")
    agent = shop(**AGENT)
    connected.on["agent"] = in_turn(*answers, *answers)
    chat = chatted(owner, Chat(agent.id), "I want to return my order ", "1042")
    agent.add_tests({**playground.as_test(owner, chat), "must_use": "orders"})
    agent.run()
    requests = [call.body for call in connected.of("agent")]
    assert len(requests) == 10 and requests[:5] == requests[5:]


def test_a_message_of_several_lines_stays_one_message_in_a_saved_test(owner, shop):
    chat = chatted(owner, Chat(shop(kind="faq").id), "Name: Zoé\nOrder: 7")
    assert Test.parse({**playground.as_test(owner, chat), "must_say": "x"}).script == ("Name: Zoé Order: 7",)


def test_each_reply_counts_until_the_cap_and_a_failure_does_not(owner, shop, connected):
    agent = shop(monthly_message_cap=2)
    connected.on["agent"] = in_turn(failure(400), "Hello.")
    with pytest.raises(Undecided, match="400"):
        chatted(owner, Chat(agent.id), "One")
    chat = chatted(owner, Chat(agent.id), "One", "Two")
    with pytest.raises(Undecided, match="monthly cap"):
        chatted(owner, chat, "Three")
    assert (limits.messages_this_month(owner), len(connected.calls)) == ({agent.id: 2}, 3)


def test_a_viewer_cannot_spend_messages(as_role, shop, connected):
    with pytest.raises(Forbidden):
        chatted(as_role("viewer"), Chat(shop().id), "Hello")


def test_a_handoff_reaches_the_inbox_and_its_note_the_customers_next_chat(owner, shop, connected):
    agent = shop(**AGENT)
    connected.on["agent"] = in_turn(tool_call("live_chat"), "One moment.")
    chat = chatted(owner, Chat(agent.id, customer_id="c-7"), "My bell is broken")
    with pytest.raises(Invalid, match="handed off"):
        chatted(owner, chat, "Hello?")
    [waiting] = handoffs.waiting(owner, agent.id)
    handoffs.resolve(owner, waiting.id, "We sent a new bell.")
    for customer in ("c-7", "c-8"):
        chatted(owner, Chat(agent.id, customer_id=customer), "Any news?")
    assert ["new bell" in call.text for call in connected.of("agent")[-2:]] == [True, False]


def test_a_failed_result_goes_on_with_what_its_test_stated(owner, shop, connected):
    agent = shop([asks("Late", must_say="Friday", tool_results={"orders": "Due Friday"})], **AGENT)
    [test] = agent.run().tests
    connected.on["agent"] = in_turn(tool_call("orders"), "Friday.")
    chat = chatted(owner, playground.from_result(owner, test.repeats[0].id), "Look it up")
    assert chat.said == ["Hello", "Look it up"] and "Due Friday" in connected.calls[-1].last


def test_an_outside_bot_keeps_one_conversation_for_each_chat(owner, shop):
    with Recorder({"answer": "Hi"}) as bot:
        body = {"id": "{conversation_id}", "text": "{message}"}
        endpoint = {"url": bot.address, "body": body, "reply": "answer", "test_instance": True}
        chat = chatted(owner, Chat(shop(kind="http", endpoint=endpoint).id), "One", "Two")
        chatted(owner, chat.emptied(), "One")
    first, again, other = (each.body["id"] for each in bot.received)
    assert first == again != other
