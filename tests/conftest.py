import os
from contextlib import AsyncExitStack
from functools import cache, partial

import pytest
from hypothesis import settings

from core.agents import Services, play, prepare
from core.cli import main
from core.llm import ModelClient, Throttle, retries
from core.llm.embeddings import Embedders
from core.records.agent import AgentSpec
from core.records.journal import NoJournal
from core.records.models import Connection
from core.records.test import Test
from core.sandbox import Web
from core.workspace import Actor, Workspace, sign_in
from core.workspace.access import issue_token
from tests.fakes.provider import FakeProvider
from tests.support import PASSWORD, Printed, Shop

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a workspace folder of its own, no real model, and no long waits between retries."""
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "REHEARSAL_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("REHEARSAL_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.005)
    monkeypatch.setattr(sign_in, "BCRYPT_ROUNDS", 4)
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
            client = connection.endpoint and await stack.enter_async_context(ModelClient(connection.endpoint, throttle))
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


@pytest.fixture
def workspace(home):
    with Workspace.open(home) as opened:
        yield opened


@pytest.fixture
def as_role(workspace):
    """`as_role("viewer")` is someone signed in with that role."""

    @cache
    def signed_in(role, name=None):
        person = sign_in.create_account(workspace.db, name or role.capitalize(), role, sign_in.hash_password(PASSWORD))
        return Actor(workspace, issue_token(workspace.db, "session", None, user_id=person.id))

    return signed_in


@pytest.fixture
def owner(as_role):
    return as_role("owner")


@pytest.fixture
def connected(provider, monkeypatch):
    """The fake provider, as the environment's model endpoint."""
    for name, value in provider.environment.items():
        monkeypatch.setenv(name, value)
    return provider


@pytest.fixture
def shop(owner):
    """`shop(tests=[{...}], articles={title: body}, kind="faq")` makes an agent, to edit and run."""
    return partial(Shop.create, owner)


@pytest.fixture
def cli(capsys):
    """`cli("run", folder, "--json")` gives `.status`, `.out`, `.err` and `.json`.

    It opens the workspace itself, so it cannot be used together with the `workspace` fixture.
    """

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Printed(status, *capsys.readouterr())

    return run
