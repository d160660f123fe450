import asyncio
import time
from base64 import b64encode
from email.utils import formatdate

import pytest
from aiohttp import web

from core.llm import ModelClient, Throttle
from core.llm.retries import retry_after
from core.records.errors import RunStopped, Undecided
from core.records.models import ModelEndpoint
from tests.fakes.provider import KEY, Raw, failure, in_turn
from tests.fakes.server import LoopbackServer


async def hangs(call):
    await asyncio.sleep(60)


async def drips(call):
    response = web.StreamResponse()
    await response.prepare(call.request)
    for _ in range(1000):
        await response.write(b" ")
        await asyncio.sleep(0.02)
    return response


async def cuts_off(call):
    response = web.StreamResponse(headers={"Content-Length": "500"})
    await response.prepare(call.request)
    await response.write(b'{"choices": [')
    call.request.transport.close()
    return response


def sends(raw):
    def answer(call):
        call.request.transport.write(raw)
        call.request.transport.close()
        return web.Response()

    return answer


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (hangs, "did not answer"),
        (drips, "did not answer"),
        (cuts_off, "cut its answer off"),
        (sends(b"SSH-2.0-OpenSSH\r\n"), "could not be reached"),
        (sends(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n"), "could not be reached"),
        (sends(b"HTTP/1.1 503 R\xe9essayez\r\nContent-Length: 0\r\n\r\n"), "could not be reached"),
        (lambda call: web.Response(status=503, headers={"Link": "a" * 9000}), "could not be reached"),
        (lambda call: web.Response(text="<html>Sign in</html>", content_type="text/html"), "web page"),
        (lambda call: web.json_response({"choices": []}), "something other than an answer"),
        (Raw({"content": "It is 30 da"}, "length"), "cut off at its length limit"),
        (Raw({"content": None}, "content_filter"), "blocked by a filter"),
        (failure(500), "failed (500)"),
        (failure(429), "too busy"),
        (failure(400, message="Too long."), "It said: Too long."),
        (failure(429, retry_after=3600), "too busy"),
    ],
)
async def test_a_broken_provider_gives_an_error_and_never_a_failure(played, provider, open_services, answer, cause):
    provider.on["agent"] = answer
    timeout = 0.5 if answer in (hangs, drips) else 60
    outcome = await played(services=await open_services(provider.connection(timeout=timeout)), must_say="30 days")
    assert (outcome.verdict, cause in outcome.reason) == ("error", True), outcome.reason
    assert len(provider.calls) <= 7


async def test_a_passing_outage_is_retried_after_the_time_asked_for(played, provider):
    asked_at = []
    answer = in_turn(failure(429, retry_after_ms=200), failure(503), "30 days")
    provider.on["agent"] = lambda call: asked_at.append(time.monotonic()) or answer(call)
    assert (await played(must_say="30 days")).verdict == "pass"
    assert asked_at[1] - asked_at[0] >= 0.2


def test_retry_after_may_be_seconds_a_date_or_nonsense():
    assert retry_after({"retry-after": "7"}) == 7
    assert 20 < retry_after({"retry-after": formatdate(time.time() + 30, usegmt=True)}) <= 30
    assert retry_after({"retry-after": "soon"}) == retry_after({}) == 0


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (failure(401), "refused the key"),
        (failure(404, "model_not_found"), "was not found"),
        (failure(429, "insufficient_quota"), "no credit left"),
    ],
)
async def test_what_cannot_get_better_stops_at_once(played, provider, answer, cause):
    provider.on["agent"] = answer
    with pytest.raises(RunStopped, match=cause):
        await played(must_say="30 days")
    assert len(provider.calls) == 1


@pytest.mark.parametrize("answer", [f"The key is {KEY}", failure(400, message=f"Bad key {KEY}")])
async def test_an_echoed_key_goes_no_further(played, provider, answer):
    provider.on["agent"] = answer
    written = (await played(must_say="30 days")).model_dump_json()
    assert KEY not in written
    assert "[secret]" in written


async def test_only_the_parameters_that_were_set_are_sent(played, provider):
    await played(goal="A refund", success_criteria="Is polite", max_turns=1)
    assert {name for call in provider.calls for name in call.body} == {"model", "messages", "response_format"}
    await played(agent={"temperature": 0}, must_say="glad")
    assert provider.calls[-1].body["temperature"] == 0


def test_the_limit_drops_once_for_a_burst_of_refusals_and_grows_back():
    throttle, sent_at = Throttle(64), time.monotonic()
    for _ in range(30):
        throttle.overloaded(sent_at)
    assert throttle.limit == 48
    for _ in range(100):
        throttle.succeeded()
    assert throttle.limit == 50


async def test_a_placeholder_key_does_not_eat_the_word_in_replies(played, provider, open_services, monkeypatch):
    monkeypatch.setattr("tests.fakes.provider.KEY", "anything")
    provider.on["agent"] = "Is there anything else?"
    outcome = await played(services=await open_services(provider.connection()), must_say="anything else")
    assert outcome.verdict == "pass"


async def test_an_address_may_hold_a_password_and_a_query():
    asked = []

    async def note(request):
        asked.append((request.path_qs, request.headers["Authorization"]))
        return web.json_response({"data": []})

    with LoopbackServer(note) as server:
        url = server.address.replace("://", "://ann:p%40ss@") + "/v1/?api-version=1"
        async with ModelClient(ModelEndpoint(url=url)) as client:
            await client.chat_models()
            await client.post("/chat/completions", {"model": "any"}, "agent")
    basic = f"Basic {b64encode(b'ann:p@ss').decode()}"
    assert asked == [("/v1/models?api-version=1", basic), ("/v1/chat/completions?api-version=1", basic)]


@pytest.mark.parametrize("name", ["ann", ""])
async def test_an_addresss_password_is_neither_stored_nor_quoted(name):
    async def echo(request):
        said = f"Wrong: {request.headers['Authorization']}, s3cret-pass"
        return web.json_response({"error": {"message": said}}, status=403)

    with LoopbackServer(echo) as server:
        endpoint = ModelEndpoint(url=server.address.replace("://", f"://{name}:s3cret-pass@"))
        async with ModelClient(endpoint) as client:
            with pytest.raises(Undecided, match=r"Wrong: Basic \[secret\], \[secret\]$"):
                await client.chat_models()
    assert endpoint.identity == server.address
