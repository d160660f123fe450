import asyncio
import json

import pytest

from tests.fakes.provider import in_turn, tool_call

STEPS = [
    {"ask": "the order number"},
    {"act": "orders"},
    {"branch": "it is older than 30 days", "go_to": 6},
    {"act": "refund_order"},
    {"say": "The refund takes 5 days.", "go_to": "end"},
    {"hand_off": "A late refund needs a manager."},
]
AGENT = {
    "tools": ["orders"],
    "actions": [{"name": "refund_order"}],
    "procedures": [{"name": "refund", "trigger": "The customer wants money back", "steps": STEPS}],
}
START, LOOK_UP, REFUND = map(tool_call, ("refund", "orders", "refund_order"))
DONE, YES, NO, CANCEL = (tool_call("next_step", {"outcome": each}) for each in ("done", "yes", "no", "cancel"))


@pytest.fixture
def followed(played, provider):
    async def follow(*answers, **test):
        provider.on["agent"] = in_turn(START, "Which order?", *answers)
        return await played(AGENT, **{"script": "Refund\n1042", "must_use": "refund", **test})

    return follow


def steps(outcome):
    return [message.step for message in outcome.transcript if message.role == "agent"]


async def test_each_step_is_told_in_turn_and_recorded(followed, provider):
    order = "orders\nrefund_order"
    outcome = await followed(DONE, LOOK_UP, NO, REFUND, "Five days.", script="Refund\n1042\nBye", tool_order=order)
    told = [json.loads(call.last)["procedure"] for call in provider.calls if call.last.startswith("{")]
    expected = ["the order number", "tool orders", "older than 30 days", "tool refund_order", "takes 5 days"]
    assert all(words in each for words, each in zip(expected, told, strict=True))
    assert steps(outcome) == [
        "refund, step 1 of 6: Ask for “the order number”",
        "refund, step 5 of 6: Say “The refund takes 5 days.” (finished)",
        "",
    ]
    assert outcome.verdict == "pass"


async def test_a_branch_can_lead_to_a_handoff(followed):
    outcome = await followed(DONE, LOOK_UP, YES, "A colleague will help.", expect_handoff="agent")
    handoff = outcome.transcript[-1].handoff
    assert (outcome.verdict, handoff.turn, handoff.reason) == ("pass", 2, "A late refund needs a manager.")


async def test_a_step_cannot_be_skipped(followed, provider):
    outcome = await followed(DONE, DONE, REFUND, "Done.", tool_order="orders\nrefund_order")
    assert "does not finish this step" in provider.calls[4].last
    assert "step 2 of 6" in steps(outcome)[-1]
    assert outcome.reason == "Used refund_order before orders."


async def test_a_failed_action_does_not_lead_on_to_good_news(followed, provider):
    outcome = await followed(DONE, LOOK_UP, NO, REFUND, "Sorry.", tool_failures={"refund_order": "Down"})
    assert "takes 5 days" not in provider.calls[-1].text
    assert steps(outcome)[-1].endswith("(stopped, as it failed)")


async def test_a_malformed_call_leaves_the_step_open(followed):
    outcome = await followed(DONE, tool_call("orders", "{"), LOOK_UP, "One moment.")
    assert "step 3 of 6" in steps(outcome)[-1]


async def test_a_customer_may_change_their_mind(followed, provider):
    outcome = await followed(CANCEL, DONE, "Fine.")
    assert steps(outcome)[-1].endswith("(cancelled)")
    assert "No procedure is being followed" in provider.calls[-1].last


async def test_chats_at_once_each_keep_their_own_step(played, provider, open_services):
    provider.delay = 0.005
    provider.on["agent"] = lambda call: {"Refund": START, "1042": DONE}.get(call.last, "Noted.")
    services = await open_services(provider.connection())
    scripts = ["Refund\n1042", "Refund\nWait", "Hello\n1042"] * 10
    outcomes = await asyncio.gather(*(played(AGENT, services=services, script=s, must_say="x") for s in scripts))
    assert [steps(each)[-1][:14] for each in outcomes] == ["refund, step 2", "refund, step 1", ""] * 10
