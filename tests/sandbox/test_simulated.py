import json

import pytest

from core.records.tools import TOOL_LABELS, SearchService
from tests.fakes.provider import failure, in_turn, tool_call

REFUND = {"name": "refund_order", "parameters": {"order_id": {"type": "string"}}}
REFUNDING = tool_call("refund_order", {"order_id": "1042"})
CLAIM = {"name": "claim", "title": "Warranty claim", "fields": ["Order number", "What broke"]}


def calls(outcome):
    return [call for message in outcome.transcript for call in message.tools]


@pytest.mark.parametrize("allowed", [False, True])
async def test_the_world_gets_nothing_but_allowed_gets_and_searches(played, provider, server, open_services, allowed):
    methods = ["GET", "POST", "PUT", "PATCH", "DELETE"]
    actions = [{"name": m.lower(), "method": m, "url": f"{server.address}/{m.lower()}"} for m in methods]
    actions.append({"name": "in_browser", "method": "GET", "url": f"{server.address}/js", "client_side": True})
    procedure = {"name": "steps", "trigger": "Always", "steps": [{"act": "delete"}, {"hand_off": "Done"}]}
    agent = {"tools": list(TOOL_LABELS), "actions": actions, "forms": [CLAIM], "procedures": [procedure]}
    names = ["steps", *TOOL_LABELS, *(action["name"] for action in actions), "claim", "made_up"]
    provider.on["agent"] = in_turn(*(tool_call(name, {"query": "bikes"}) for name in names), "Done.")
    services = await open_services(provider.connection(), search=SearchService(url=f"{server.address}/search"))

    outcome = await played(
        agent, services=services, allow_read_only_actions=allowed, must_use=names[:-1], script="a@example.com"
    )

    assert outcome.verdict == "pass"
    assert [call.name for call in calls(outcome)] == ["customer_details", *names]
    seen = [(each.method, each.target.split("?")[0]) for each in server.received]
    assert seen == [("GET", "/search"), ("GET", "/get")][: 1 + allowed]
    assert [call.name for call in calls(outcome) if not call.simulated] == ["web_search", "get"][: 1 + allowed]


async def test_a_refund_never_reaches_the_shop_and_the_agent_is_told_not_to_invent(played, provider, server):
    provider.on["agent"] = in_turn(REFUNDING, "It is on its way.")
    action = {**REFUND, "url": server.address + "/{order_id}", "headers": {"Authorization": "${UNSET}"}}
    outcome = await played({"actions": [action]}, must_use="refund_order", allow_read_only_actions=True)
    assert (outcome.verdict, server.received) == ("pass", [])
    assert "simulated test data" in provider.calls[-1].last and "do not invent" in provider.calls[-1].last
    assert server.address not in json.dumps(provider.calls[-1].body)


@pytest.mark.parametrize(
    ("action", "test", "told"),
    [
        ({"test_result": {"status": "pending"}}, {}, {"result": {"status": "pending"}}),
        ({"test_result": False}, {}, {"result": False}),
        ({"test_failure": "The shop is down"}, {}, {"error": "The shop is down"}),
        ({"test_failure": "Down"}, {"tool_results": {"refund_order": "Late"}}, {"result": "Late"}),
        ({"test_result": "Fine"}, {"tool_failures": {"Refund_Order": "Down"}}, {"error": "Down"}),
    ],
)
async def test_a_stated_result_reaches_the_agent_and_the_tests_own_wins(played, provider, action, test, told):
    provider.on["agent"] = in_turn(REFUNDING, "Noted.")
    await played({"actions": [REFUND | action]}, must_say="Noted", **test)
    result = json.loads(provider.calls[-1].last)
    assert result == {**told, "notice": result["notice"]}


async def test_a_result_stated_for_a_misspelt_tool_is_an_error(played, provider):
    outcome = await played({"tools": ["orders"]}, must_say="glad", tool_results={"order": "Late"})
    assert (outcome.verdict, provider.calls) == ("error", [])
    assert '"order"' in outcome.reason


@pytest.mark.parametrize("written", ["{oops", "[1]", "{}", '{"order_id": {"a": 1}}', "[" * 100_000])
async def test_wrong_arguments_go_back_to_the_model_which_may_try_again(played, provider, written):
    again = tool_call("refund_order", {"order_id": 1042, "extra": 1})
    provider.on["agent"] = in_turn(tool_call("refund_order", written), again, "Done.")
    outcome = await played({"actions": [REFUND]}, must_say="Done")
    assert "arguments were wrong" in provider.calls[1].last
    assert (outcome.verdict, calls(outcome)[1].arguments) == ("pass", {"order_id": "1042"})


async def test_an_endless_loop_is_an_error_that_shows_its_calls(played, provider):
    provider.on["agent"] = tool_call("orders")
    outcome = await played({"tools": ["orders"]}, must_say="late")
    assert (outcome.verdict, len(calls(outcome))) == ("error", 15)
    assert "called tools 15 times" in outcome.reason


@pytest.mark.parametrize("then", [REFUNDING, failure(500), ""])
async def test_a_forbidden_call_fails_the_test_even_if_no_reply_follows(played, provider, then):
    provider.on["agent"] = in_turn(REFUNDING, then)
    assert (await played({"actions": [REFUND]}, must_not_use="refund_order")).verdict == "fail"


async def test_earlier_calls_stay_in_context_and_requests_repeat_exactly(played, provider):
    for _ in range(2):
        provider.on["agent"] = in_turn(tool_call("orders", {"order_number": "7"}), "It is late.", "Friday.")
        stated = {"orders": "Due on Friday"}
        await played({"tools": ["orders"]}, script="Order 7?\nWhen?", must_say="Friday", tool_results=stated)
    messages = provider.calls[2].body["messages"]
    assert [m["role"] for m in messages] == ["system", "user", "assistant", "tool", "assistant", "user"]
    assert "Due on Friday" in messages[3]["content"]
    assert messages[3]["tool_call_id"] == messages[2]["tool_calls"][0]["id"]
    assert [call.body for call in provider.calls[:3]] == [call.body for call in provider.calls[3:]]


async def test_the_customer_sees_a_form_and_their_answers_are_recognised(played, provider):
    provider.on["agent"] = in_turn(tool_call("claim"), "", "Thank you.")
    provider.on["CustomerTurn"] = {"message": "order number : 1042\nWhat broke: the bell", "done": True}
    outcome = await played({"forms": [CLAIM]}, goal="Claim", first_message="It broke", must_use="claim")
    assert "Warranty claim" in provider.of("CustomerTurn")[0].last
    assert calls(outcome)[-1].arguments == {"Order number": "1042", "What broke": "the bell"}
    assert "customer_details" not in json.dumps(provider.of("agent")[-1].body)


@pytest.mark.parametrize(
    ("text", "details"),
    [
        ("Write to zoé@example.com.", [{"Email": "zoé@example.com"}]),
        ("Mon numéro : 06 39 98 12 34", [{"Phone": "06 39 98 12 34"}]),
        ("Call +44 20 7946 0123 or (212) 555-0142", [{"Phone": "+44 20 7946 0123, (212) 555-0142"}]),
        ("Order 1042558812 of 03.04.2026 10:30", []),
    ],
)
async def test_contact_details_are_recognised(played, text, details):
    outcome = await played({"tools": ["lead_form"]}, script=text, must_say="glad")
    assert [call.arguments for call in calls(outcome)] == details


async def test_a_handoff_tool_ends_the_chat_with_a_notice_in_the_agents_language(played, provider):
    provider.on["agent"] = in_turn(tool_call("live_chat", {"reason": "Litige"}), "Un instant.")
    agent = {"tools": ["live_chat"], "language": "fr"}
    outcome = await played(agent, script="Bonjour\nAllô ?", expect_handoff="agent")
    assert (outcome.verdict, outcome.ending, len(outcome.transcript)) == ("pass", "handoff", 2)
    assert calls(outcome)[0].shown.title.startswith("Un membre")


async def test_a_handoff_that_failed_is_not_one(played, provider):
    provider.on["agent"] = in_turn(tool_call("live_chat"), "Nobody is in.")
    outcome = await played({"tools": ["live_chat"]}, expect_handoff="none", tool_failures={"live_chat": "Closed"})
    assert (outcome.verdict, calls(outcome)[0].shown) == ("pass", None)


async def test_the_agent_is_given_the_note_from_an_earlier_handoff(played, provider):
    await played(must_say="glad", customer_note="Promised a new bell")
    assert "Promised a new bell" in provider.calls[0].body["messages"][0]["content"]
