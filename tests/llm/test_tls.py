import ssl

import pytest
import trustme

from core.llm import ModelClient
from core.records.errors import Undecided
from tests.fakes.provider import MODEL, FakeProvider


@pytest.fixture
def authority():
    return trustme.CA()


@pytest.fixture
def endpoint(authority):
    provider = FakeProvider()
    provider.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(provider.tls)
    with provider:
        yield provider.connection().endpoint


@pytest.mark.parametrize("scheme", ["https", "HTTPS"])
async def test_a_certificate_that_nobody_vouches_for_is_refused_even_on_this_computer(endpoint, scheme):
    async with ModelClient(endpoint.but(url=endpoint.url.replace("https", scheme))) as client:
        with pytest.raises(Undecided, match="could not be reached"):
            await client.chat_models()


async def test_a_service_elsewhere_may_have_a_certificate_from_the_company_itself(endpoint, authority, monkeypatch):
    monkeypatch.setattr("core.llm.client._on_this_computer", lambda url: False)
    monkeypatch.setenv("no_proxy", "*")
    with authority.cert_pem.tempfile() as file:
        monkeypatch.setenv("SSL_CERT_FILE", file)
        async with ModelClient(endpoint) as client:
            assert MODEL in await client.chat_models()
