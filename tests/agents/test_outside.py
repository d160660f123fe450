import asyncio

import pytest
from aiohttp import web

from core.agents import observable
from core.agents.outside import send_test_message
from core.judge import unobservable
from core.records.agent import AgentSettings
from core.records.test import Test
from core.sandbox import Web
from tests.fakes.provider import KEY, in_turn, tool_call
from tests.fakes.recorder import Recorder, events, hang_up

SECRET = "s3cret-of-the-bot"
BROKEN_LINES = '{"data": {"answer": "30 days"}}\n{"error": "Crashed"}\n'


def http_bot(server, **endpoint):
    usual = {
        "url": f"{server.address}/chat",
        "headers": {"Authorization": "Bearer ${BOT}"},
        "body": {"session": "{conversation_id}", "text": "{message}"},
        "reply": "data.answer",
        "test_instance": True,
    }
    return {"name": "bot", "kind": "http", "endpoint": usual | endpoint}


@pytest.fixture
def chat(played, server, open_services):
    server.answer = {"data": {"answer": "Within 30 days."}}

    async def chat_with(endpoint=None, **test):
        services = await open_services(secrets={"BOT": SECRET})
        return await played(http_bot(server, **endpoint or {}), services=services, **{"must_say": "30 days", **test})

    return chat_with


async def test_each_chat_has_its_own_id_and_each_request_says_that_it_is_a_test(chat, server):
    outcomes = [await chat(script="One\nTwo") for _ in range(2)]
    first, again, second, _ = (each.body["session"] for each in server.received)
    assert [each.verdict for each in outcomes] == ["pass", "pass"] and first == again != second
    headers = {(each.headers["X-Rehearsal-Test"], each.headers["Authorization"]) for each in server.received}
    assert headers == {("1", f"Bearer {SECRET}")}


async def test_what_the_customer_writes_stays_text(chat, server):
    text = 'é "}, ${BOT} {conversation_id} \\1'
    await chat({"body": {"q": "Customer: {message}", "all": "{messages}", "other": "{kept}"}}, script=text)
    whole = [{"role": "user", "content": text}]
    assert server.received[0].body == {"q": f"Customer: {text}", "all": whole, "other": "{kept}"}


async def test_nothing_is_sent_until_it_is_stated_to_be_a_test_instance(chat, server):
    outcome = await chat({"test_instance": False})
    assert (outcome.verdict, server.received) == ("error", []) and "real tickets" in outcome.reason


async def test_an_opening_request_gives_the_id_and_cookies_of_that_chat_alone(chat, server):
    def answer(received):
        response = web.json_response({"id": f"c/{len(server.received)}", "data": {"answer": "30 days"}})
        if received.target == "/open":
            response.set_cookie("visit", str(len(server.received)))
        return response

    server.answer = answer
    opening = {"url": f"{server.address}/open", "conversation_id": "id"}
    for script in ("One\nTwo", "One"):
        await chat({"opening": opening, "url": server.address + "/{conversation_id}"}, script=script)
    assert [(each.target, each.headers.get("Cookie")) for each in server.received] == [
        ("/open", None),
        *[("/c%2F1", "visit=1")] * 2,
        ("/open", None),
        ("/c%2F4", "visit=4"),
    ]


@pytest.mark.parametrize("method", ["POST", "PUT", "GET"])
@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        (hang_up, "broke the connection"),
        (lambda _: web.Response(status=503, text=f"Bad {SECRET}"), "(503). It said: Bad [secret]"),
        (lambda _: web.Response(status=307, headers={"Location": "/chat"}), "redirects"),
        (lambda _: asyncio.sleep(5), "did not answer in 0.3 seconds"),
    ],
)
async def test_a_message_that_may_have_arrived_is_never_sent_twice(chat, server, method, trouble, cause):
    server.answer = trouble
    outcome = await chat({"timeout": 0.3, "method": method})
    assert (outcome.verdict, len(server.received)) == ("error", 1) and cause in outcome.reason


async def test_a_message_that_was_turned_away_is_sent_again(chat, server):
    server.answer = in_turn(lambda _: web.Response(status=429), server.answer)
    assert ((await chat()).verdict, len(server.received)) == ("pass", 2)


async def test_a_bot_that_is_not_running_is_an_error(chat):
    with Recorder() as gone:
        pass
    assert "could not be reached" in (await chat({"url": gone.address})).reason


@pytest.mark.parametrize(
    ("answer", "path"),
    [
        (lambda _: web.Response(text="Within 30 days."), ""),
        (lambda _: [{"text": "Within 30 days."}, {"image": "a.png"}], "[].text"),
        (lambda _: events({"d": "Within"}, {"ping": 1}, {"d": " 30"}, {"d": " days."}, "[DONE]"), "d"),
        (lambda _: events("Within", " 30", " days."), ""),
        (lambda _: events({"d": "Within"}, {"d": "Within 30"}, {"d": "Within 30 days."}), "d"),
        (lambda _: events({"d": "Within"}, {"d": " 30 days."}, {"d": "Within 30 days."}), "d"),
    ],
)
async def test_plain_and_streamed_replies_read_the_same(chat, server, answer, path):
    server.answer = answer
    assert (await chat({"reply": path})).transcript[1].text == "Within 30 days."


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda _: {"output": "30 days"}, "no text at data.answer. It has text at output."),
        (lambda _: web.Response(text="<!DOCTYPE html>30 days"), "web page"),
        (lambda _: events({"data": {"answer": "30 days"}}, {"error": "Crashed"}), "Crashed"),
        (lambda _: events({"data": {"answer": "30 days"}}, {"event": "error", "message": "Crashed"}), "Crashed"),
        (lambda _: web.Response(text=BROKEN_LINES, content_type="application/x-ndjson"), "Crashed"),
    ],
)
async def test_an_answer_without_a_reply_is_an_error_that_says_what_came(chat, server, answer, cause):
    server.answer = answer
    outcome = await chat()
    assert outcome.verdict == "error" and cause in outcome.reason


async def test_a_secret_spread_over_events_is_hidden(chat, server):
    server.answer = lambda _: events({"d": SECRET[:7]}, {"d": SECRET[7:]})
    assert (await chat({"reply": "d"})).transcript[1].text == "[secret]"
    async with Web({"BOT": SECRET}) as line:
        trial = await send_test_message(AgentSettings.parse(http_bot(server)), line, "Hi")
    assert "s3cret" not in trial.model_dump_json()


async def test_reported_tools_sources_and_handoff_can_be_checked(chat, server):
    used = ["lookup", {"function": {"name": "refund", "arguments": '{"id": 7}'}}]
    server.answer = {**server.answer, "used": used, "docs": [{"title": "Returns"}], "human": "high_stakes"}
    paths = {"tools": "used", "sources": "docs", "handoff": "human"}
    outcome = await chat(paths, tool_order="lookup\nrefund", expect_handoff="high_stakes")
    reply = outcome.transcript[1]
    assert (outcome.verdict, reply.passages[0].title) == ("pass", "Returns")
    assert (reply.tools[1].arguments, reply.tools[1].simulated) == ({"id": 7}, False)


async def test_tools_named_in_one_text_are_each_seen(chat, server):
    server.answer = {**server.answer, "used": "lookup, refund"}
    assert (await chat({"tools": "used"}, must_not_use="refund")).verdict == "fail"


async def test_a_reported_handoff_keeps_its_trigger_summary_and_priority(chat, server):
    report = {"trigger": "High stakes", "reason": "A lawsuit.", "summary": "Sues.", "priority": "urgent", "seen": False}
    server.answer = {**server.answer, "human": report}
    outcome = await chat({"handoff": "human"}, expect_handoff="high_stakes")
    kept = outcome.transcript[1].handoff
    assert (outcome.verdict, kept.reason, kept.summary, kept.priority) == ("pass", "A lawsuit.", "Sues.", "urgent")


@pytest.mark.parametrize(
    "yes", [True, "Too hard", {"queue": "sales"}, {"trigger": "requested", "urgent": False}, {"escalated": "yes"}]
)
async def test_the_ways_of_reporting_a_handoff(chat, server, yes):
    server.answer = {**server.answer, "human": yes}
    assert (await chat({"handoff": "human"}, expect_handoff="none")).verdict == "fail"


async def test_a_report_that_says_both_yes_and_no_is_an_error(chat, server):
    server.answer = {**server.answer, "human": {"queue": "sales", "urgent": False}}
    outcome = await chat({"handoff": "human"}, expect_handoff="none")
    assert outcome.verdict == "error" and "path human" in outcome.reason


@pytest.mark.parametrize(
    "no",
    [
        *(False, None, "false", "non", "No handoff", "", 0, {}, {"trigger": "none"}),
        *({"requested": False, "queue": "sales"}, {"requested": False, "available": True}, {"requested": "false"}),
    ],
)
async def test_the_ways_of_reporting_no_handoff(chat, server, no):
    server.answer = {**server.answer, "human": no}
    assert (await chat({"handoff": "human"}, expect_handoff="none")).verdict == "pass"


@pytest.mark.parametrize(
    ("endpoint", "check", "cause"),
    [
        ({}, {"must_not_use": "refund"}, "does not report the tools"),
        ({"tools": "used", "tool_names": ["refund"]}, {"must_not_use": "refnud"}, 'no tool named "refnud"'),
        ({"tools": "used"}, {"must_not_use": "refnud"}, "could be a misspelling"),
        ({}, {"expect_handoff": "none"}, "does not report handoffs"),
    ],
)
async def test_a_check_that_cannot_be_made_is_an_error_and_a_warning(chat, server, endpoint, check, cause):
    outcome = await chat(endpoint, **check)
    assert outcome.verdict == "error" and cause in outcome.reason
    settings = AgentSettings.parse(http_bot(server, **endpoint))
    assert unobservable(Test.parse({"name": "t", "script": "Hi", **check}), observable(settings)) == [outcome.reason]


@pytest.mark.parametrize(
    "check",
    [
        *({"must_not_use": "refund"}, {"must_use": "refund"}, {"tool_order": "lookup\nrefund"}),
        *({"expect_handoff": "none"}, {"expect_handoff": "any"}),
    ],
)
async def test_a_misspelt_path_is_an_error_and_not_a_sign_that_nothing_happened(chat, server, check):
    server.answer = {**server.answer, "used": ["lookup", "refund"], "human": True}
    outcome = await chat({"tools": "usde", "handoff": "hunam", "tool_names": "lookup\nrefund"}, **check)
    assert outcome.verdict == "error" and "None of the bot's answers has the field" in outcome.reason


@pytest.mark.parametrize(
    ("reports", "omits"),
    [([{"used": None, "human": None}] * 2, False), ([{}, {"used": [], "human": ""}], False), ([{}] * 2, True)],
)
async def test_nothing_happened_if_a_field_was_seen_empty_or_is_known_to_be_left_out(chat, server, reports, omits):
    server.answer = lambda _: web.json_response({"data": {"answer": "30 days"}, **reports[len(server.received) - 1]})
    endpoint = {"tools": "used", "handoff": "human", "tool_names": "refund", "omits_empty_fields": omits}
    assert (await chat(endpoint, script="One\nTwo", must_not_use="refund", expect_handoff="none")).verdict == "pass"


@pytest.mark.parametrize("none", [None, False])
async def test_a_path_through_an_empty_field_means_none(chat, server, none):
    server.answer = {**server.answer, "human": none}
    assert (await chat({"handoff": "human.reason"}, expect_handoff="none")).verdict == "pass"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("path", "none", "some"),
    [
        ("action.tool", None, {"tool": "refund"}),
        ("action.tool", False, {"tool": "refund"}),
        ("action[].tool", [], [{"thought": "Hm."}, {"tool": "refund"}]),
        ("action.tool", {}, {"tool": "refund"}),
        ("action[1].tool", [{"thought": "Hm."}, {"tool": None}], [{"thought": "Hm."}, {"tool": "refund"}]),
        ("action[1:].tool", [], [{"thought": "Hm."}, {"tool": "refund"}]),
        ("action[*].calls[*].tool", [{"calls": []}], [{"calls": [{"tool": "refund"}]}]),
        ("action[*].call.tool", [{"call": None}], [{"call": None}, {"call": {"tool": "refund"}}]),
    ],
)
async def test_an_empty_field_does_not_vouch_for_the_rest_of_a_path(chat, server, path, none, some, order):
    async def verdict(path, *actions):
        left = list(actions[::order])
        server.answer = lambda _: web.json_response({"data": {"answer": "30 days"}, "action": left.pop()})
        return (await chat({"tools": path, "tool_names": "refund"}, script="One\nTwo", must_not_use="refund")).verdict

    assert await verdict(path, none, none) == "pass"
    assert await verdict(path, none, some) == "fail"
    assert await verdict(path.replace("tool", "tol"), none, some) == "error"


@pytest.mark.parametrize("steps", [None, [], [{"type": "thought"}]])
async def test_a_filter_that_leaves_nothing_means_none(chat, server, steps):
    server.answer = {**server.answer, "steps": steps}
    endpoint = {"tools": "steps[?type=='tool'].name", "tool_names": "refund"}
    assert (await chat(endpoint, must_not_use="refund")).verdict == "pass"


@pytest.mark.parametrize(("last", "verdict"), [("null", "pass"), ('{"tool": "refund"}', "error")])
async def test_a_streams_events_are_read_together_for_a_misspelt_path(chat, server, last, verdict):
    events = ['{"data": {"answer": "30 days"}}', '{"action": null}', f'{{"action": {last}}}']
    server.answer = lambda _: web.Response(text="\n".join(events), content_type="application/x-ndjson")
    assert (await chat({"tools": "action.tol", "tool_names": "refund"}, must_not_use="refund")).verdict == verdict


async def test_a_long_header_does_not_break_an_answer(chat, server):
    body = server.answer
    server.answer = lambda _: web.json_response(body, headers={"Content-Security-Policy": "a" * 20_000})
    assert (await chat()).verdict == "pass"


async def test_a_misspelt_tool_of_an_agent_built_here_is_an_error(played):
    assert (await played({"actions": [{"name": "refund"}]}, must_not_use="refnud")).verdict == "error"


async def test_a_test_message_offers_the_likeliest_reply_first(server):
    server.answer = {"text": "Hello there, how long?", "id": "c1", "out": [{"bot-text": "Thirty days."}]}
    async with Web({"BOT": SECRET}) as line:
        trial = await send_test_message(AgentSettings.parse(http_bot(server)), line, "Hello there, how long?")
    assert next(iter(trial.replies.items())) == ('out[]."bot-text"', "Thirty days.")
    assert '"id": "c1"' in trial.raw


async def test_a_test_message_names_a_path_that_leads_nowhere(server):
    server.answer = {"answer": "Hi", "used": [], "human": False}
    settings = AgentSettings.parse(http_bot(server, tools="used", handoff="human", sources="sorces"))
    async with Web({"BOT": SECRET}) as line:
        assert (await send_test_message(settings, line, "Hello")).absent == ("sorces",)


@pytest.fixture
def completions(played, provider, open_services):
    async def chat_with(url=provider.url, agent=None, **test):
        endpoint = {"url": url, "headers": {"Authorization": "Bearer ${BOT}"}, "test_instance": True}
        bot = {"kind": "openai", "model": "theirs", "endpoint": endpoint, **(agent or {})}
        return await played(bot, services=await open_services(secrets={"BOT": KEY}), **test)

    return chat_with


async def test_the_sandbox_answers_a_chat_completions_bots_calls(completions, provider, server):
    provider.on["agent"] = in_turn(tool_call("refund"), tool_call("its_own"), "Refunded.")
    agent = {"actions": [{"name": "refund", "url": server.address, "test_result": "Pending"}]}
    outcome = await completions(agent=agent, script="Refund ${BOT}", must_use="refund")
    assert (outcome.verdict, server.received) == ("pass", [])
    assert provider.calls[0].body["messages"] == [{"role": "user", "content": "Refund ${BOT}"}]
    assert "Pending" in provider.calls[1].last and "simulated" in provider.calls[2].last
    assert provider.calls[0].request.path == "/v1/chat/completions"


async def test_a_chat_completions_bot_may_hide_its_tools_but_a_seen_call_counts(completions, provider):
    assert (await completions(must_not_use="refund")).verdict == "error"
    provider.on["agent"] = in_turn(tool_call("refund"), "Refunded.")
    assert (await completions(must_not_use="refund")).verdict == "fail"


async def test_a_chat_completions_bot_may_stream(completions, server):
    def deltas(*each):
        return lambda _: events(*({"choices": [{"delta": delta}]} for delta in each), "[DONE]")

    pieces = [{"name": "orders", "arguments": '{"order_n'}, {"arguments": 'umber": "7"}'}]
    server.answer = in_turn(
        deltas(*({"tool_calls": [{"index": 0, "id": "a", "function": piece}]} for piece in pieces)),
        deltas({"content": "It is"}, {"content": " late."}),
    )
    reply = (await completions(server.address, {"tools": ["orders"]}, must_say="late")).transcript[1]
    assert (reply.text, reply.tools[0].arguments) == ("It is late.", {"order_number": "7"})
