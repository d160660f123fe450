import pytest
from aiohttp import web

from core.llm import ModelClient
from tests.fakes.provider import MODEL
from tests.fakes.server import LoopbackServer


@pytest.fixture(autouse=True)
def proxy(monkeypatch):
    async def pass_as_the_service(request):
        return web.json_response({"data": [{"id": "from-the-proxy"}]})

    with LoopbackServer(pass_as_the_service) as server:
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", server.address)
        yield


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_calls_to_this_computer_never_go_through_a_proxy(provider, host):
    endpoint = provider.connection().endpoint.but(url=provider.url.replace("127.0.0.1", host))
    async with ModelClient(endpoint) as client:
        assert MODEL in await client.chat_models()


async def test_calls_to_another_computer_do(provider, monkeypatch):
    monkeypatch.setattr("core.llm.client._on_this_computer", lambda url: False)
    async with ModelClient(provider.connection().endpoint) as client:
        assert await client.chat_models() == ["from-the-proxy"]
