import asyncio
import base64
import json
from urllib.parse import parse_qs, quote, unquote

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from core.records.tools import SearchService
from core.sandbox import Scrubber, Template, real
from tests.fakes.provider import in_turn, tool_call

SECRET = 'tok/3n+"s3cret=é 42'


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(real, "WAITS", (0, 0))


@pytest.fixture
def looked_up(played, provider, server, open_services):
    async def look_up(order="1042", secrets=None, **test):
        action = {
            "name": "status",
            "method": "get",
            "url": server.address + "/orders/{order}?key=${KEY}",
            "headers": {"Authorization": "Bearer ${KEY}"},
            "parameters": {"order": {}, "detail": {"type": "boolean", "required": False}},
            "test_result": "Only when simulated",
        }
        arguments = {"order": order, "detail": True, "_method": "DELETE"}
        provider.on["agent"] = in_turn(tool_call("status", arguments), "Done.")
        services = await open_services(provider.connection(), {"KEY": SECRET} if secrets is None else secrets)
        agent = {"actions": [action]}
        return await played(agent, services=services, allow_read_only_actions=True, must_say="Done", **test)

    return look_up


def result(outcome):
    return outcome.transcript[1].tools[0].result


async def test_an_allowed_get_is_really_called_with_its_declared_arguments(looked_up, server):
    server.answer = {"status": "late"}
    assert result(await looked_up()) == {"result": {"status": "late"}}
    assert server.received[0].target == f"/orders/1042?key={quote(SECRET, safe='')}&detail=true"
    assert server.received[0].headers["Authorization"] == f"Bearer {SECRET}"


async def test_a_result_stated_by_the_test_stops_the_call(looked_up, server):
    outcome = await looked_up(tool_results={"status": "Late"})
    assert (result(outcome)["result"], server.received) == ("Late", [])


@pytest.mark.parametrize("order", ["a/b", "1?x=1#y", "@other.example", "${KEY}", "%2e%2e", "a\r\nb", "é"])
async def test_an_argument_stays_one_piece_of_the_path(looked_up, server, order):
    await looked_up(order)
    assert server.received[0].target.split("?")[0] == f"/orders/{quote(order, safe='')}"


@pytest.mark.parametrize("order", ["..", ".", "../admin", "/", "..\\admin", "..;"])
async def test_an_argument_that_leads_to_another_path_is_not_sent(looked_up, server, order):
    assert "Not called" in result(await looked_up(order))["error"]
    assert server.received == []


@given(st.text(min_size=1))
def test_any_text_arrives_as_it_was_written(text):
    url = Template({"KEY": SECRET}, {"q": text}).url("https://shop.example/find?q={q}")
    assert unquote(url.removeprefix("https://shop.example/find?q=")) == text
    assert not set(url.partition("=")[2]) & set("&#/? ")


async def test_a_redirect_is_not_followed(looked_up, server):
    server.answer = lambda _: web.Response(status=302, headers={"Location": "/elsewhere"})
    assert "redirect" in result(await looked_up())["error"]
    assert len(server.received) == 1


async def test_an_unknown_order_is_told_to_the_agent_but_an_outage_is_an_error(looked_up, server):
    server.answer = lambda _: web.Response(status=404, text="No such order")
    assert result(await looked_up())["details"] == "No such order"
    server.answer = lambda _: web.Response(status=503)
    outcome = await looked_up()
    assert outcome.verdict == "error" and "(503)" in outcome.reason


async def test_time_and_size_are_bounded(looked_up, server, monkeypatch):
    async def without_end(received, piece, pause):
        response = web.StreamResponse()
        await response.prepare(received.request)
        while True:
            await response.write(piece)
            await asyncio.sleep(pause)

    server.answer = lambda received: without_end(received, b"x" * 500_000, 0)
    assert len(result(await looked_up())["result"]) < 21_000
    monkeypatch.setattr(real, "SECONDS", 0.1)
    server.answer = lambda received: without_end(received, b"x", 0.01)
    assert "did not answer in 0.1 seconds" in (await looked_up()).reason


async def test_a_secret_comes_only_from_those_declared(looked_up, server, monkeypatch):
    monkeypatch.setenv("KEY", SECRET)
    outcome = await looked_up(secrets={})
    assert (outcome.verdict, server.received) == ("error", [])
    assert "REHEARSAL_SECRET_KEY" in outcome.reason


@pytest.mark.parametrize("send", [web.json_response, lambda echo: web.Response(status=400, text=str(echo))])
async def test_an_echoed_secret_reaches_neither_transcript_nor_prompt(looked_up, server, provider, send):
    server.answer = lambda received: send({"url": received.target, "headers": received.headers})
    outcome = await looked_up()
    seen = outcome.model_dump_json() + json.dumps(provider.calls[-1].body)
    assert "[secret]" in seen and "s3cret" not in seen


@pytest.mark.parametrize("before", ["", "a", "ab", "Bearer "])
def test_a_secret_is_found_inside_base64(before):
    encoded = base64.b64encode(f"{before}{SECRET}!".encode()).decode()
    assert len(Scrubber([SECRET]).text(encoded).replace("[secret]", "")) <= 16


def test_a_short_secret_is_hidden_without_breaking_other_words():
    assert Scrubber(["4711"]).json('{"pin": 4711, "order": "147112"}') == {"pin": "[secret]", "order": "147112"}


async def test_web_search_asks_as_brave_documents_and_waits_out_a_429(played, provider, server, open_services):
    page = {"title": "Locks &amp; chains", "url": "https://example.com/locks", "description": "Key k-123456789"}
    server.answer = in_turn(lambda _: web.Response(status=429), {"type": "search", "web": {"results": [page]}})
    provider.on["agent"] = in_turn(tool_call("web_search", {"query": "vélo & lock " * 30}), "Done.")
    search = SearchService(url=f"{server.address}/res/v1/web/search", key="k-123456789")
    services = await open_services(provider.connection(), search=search)
    outcome = await played({"tools": ["web_search"]}, services=services, must_use="web_search")
    found = [{"title": "Locks & chains", "url": "https://example.com/locks", "summary": "Key [secret]"}]
    assert result(outcome) == {"result": found}
    assert server.received[1].headers["X-Subscription-Token"] == "k-123456789"
    assert len(parse_qs(server.received[1].target.partition("?")[2])["q"][0].split()) == 50


async def test_without_a_search_service_the_search_is_simulated_and_says_so(played, provider):
    provider.on["agent"] = in_turn(tool_call("web_search", {"query": "locks"}), "Done.")
    call = (await played({"tools": ["web_search"]}, must_use="web_search")).transcript[1].tools[0]
    assert call.simulated and "no search service" in call.note
