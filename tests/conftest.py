import os
from contextlib import AsyncExitStack

import pytest
from hypothesis import settings

from core.agents import Services, play, prepare
from core.llm import ModelClient, Throttle, retries
from core.llm.embeddings import Embedders
from core.records.agent import AgentSpec
from core.records.journal import NoJournal
from core.records.models import Connection
from core.records.test import Test
from core.sandbox import Web
from tests.fakes.provider import FakeProvider

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a workspace folder of its own, no real model, and no long waits between retries."""
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "REHEARSAL_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("REHEARSAL_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.005)
    return tmp_path / "home"


@pytest.fixture
def provider():
    with FakeProvider() as fake:
        yield fake


@pytest.fixture
async def open_services():
    """`await open_services(provider.connection())`; with no argument, no model is connected."""
    async with AsyncExitStack() as stack:

        async def open_them(connection=None, secrets=None, search=None):
            connection, throttle = connection or Connection(), Throttle()
            client = connection.endpoint and await stack.enter_async_context(
                ModelClient(connection.endpoint, throttle)
            )
            web = await stack.enter_async_context(Web(secrets or {}, search))
            return Services(connection, client, throttle, web, Embedders(client))

        yield open_them


@pytest.fixture
def played(provider, open_services):
    """`await played(must_say="30 days", agent={...}, articles=[...])` plays one test on the fake provider."""

    async def play_it(agent=None, articles=(), services=None, **test):
        spec = AgentSpec.parse({"settings": {"name": "shop", **(agent or {})}, "articles": articles})
        prepared = await prepare(spec, services or await open_services(provider.connection()))
        opening = {} if test.keys() & {"script", "customer", "goal"} else {"first_message": "Hello"}
        return await play(prepared, Test.parse({"name": "A test", **opening, **test}), NoJournal())

    return play_it
