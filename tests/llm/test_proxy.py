import pytest
from aiohttp import web

from core.llm import ModelClient
from tests.fakes.provider import MODEL
from tests.fakes.server import LoopbackServer


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_calls_to_this_computer_never_go_through_a_proxy(provider, monkeypatch, host):
    async def pass_as_the_service(request):
        return web.json_response({"data": [{"id": "from-the-proxy"}]})

    endpoint = provider.connection().endpoint.but(url=provider.url.replace("127.0.0.1", host))
    with LoopbackServer(pass_as_the_service) as proxy:
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.address)
        async with ModelClient(endpoint) as client:
            assert MODEL in await client.chat_models()
