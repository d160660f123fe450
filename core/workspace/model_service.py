"""An admin's choice of model service and models."""

from collections.abc import Awaitable, Callable
from typing import Literal, TypeVar
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from core.llm import Model, ModelClient, Structured, prompt_beside
from core.records.base import Record, Text
from core.records.errors import Invalid, RunStopped, Undecided
from core.records.journal import NoJournal
from core.records.models import Connection, ModelEndpoint, ModelNames
from core.records.requests import Address
from core.records.text import listed
from core.store import settings
from core.workspace import background, local_host, models
from core.workspace.access import Actor, needs

T = TypeVar("T")

_OFFERED_KEY = "offered_models"
_LISTING_SECONDS = 15


class ServiceForm(Record):
    url: Address = Field(min_length=1, max_length=2000)
    key: Text = Field("", max_length=4000, repr=False)
    """Empty keeps the stored key, if the address is the same."""
    model: Text = Field("", max_length=200)
    """For a service that does not list its models."""

    @field_validator("url")
    @classmethod
    def _base(cls, url: str) -> str:
        return url.rstrip("/").removesuffix("/chat/completions")

    @field_validator("key")
    @classmethod
    def _one_word(cls, key: str) -> str:
        key = key.strip("\"'").removeprefix("Bearer ")
        if not (key.isascii() and key.isprintable()) or " " in key:
            raise ValueError("A key has no spaces, line breaks or accents. Copy it again.")
        return key


class InUse(Record):
    """All that a page may know about the connection."""

    source: Literal["nothing", "environment", "settings", "local"]
    server: str = ""
    names: ModelNames = ModelNames()
    offered: tuple[str, ...] = ()
    saved_url: str = ""
    has_saved_key: bool = False
    can_forget: bool = False
    environment_has_one: bool = False


class ConnectionCheck(Structured):
    ok: bool


@needs("viewer")
def offered_models(actor: Actor) -> tuple[str, ...]:
    """As the endpoint in use last listed them."""
    endpoint = models.connection(actor.workspace).endpoint
    by_server = settings.get(actor.db, _OFFERED_KEY) or {}
    return tuple(by_server.get(_server(endpoint.url if endpoint else ""), ()))


@needs("admin")
def in_use(actor: Actor) -> InUse:
    now, chosen = models.connection(actor.workspace), models.chosen(actor.workspace)
    saved, url = chosen and chosen.endpoint, now.endpoint.url if now.endpoint else ""
    return InUse(
        source="nothing" if not now.endpoint else "local" if not url else "settings" if saved else "environment",
        server=_server(url),
        names=now.names,
        offered=offered_models(actor),
        saved_url=saved.url if saved else "",
        has_saved_key=bool(saved and saved.key),
        can_forget=chosen is not None,
        environment_has_one=models.from_environment().endpoint is not None,
    )


@needs("admin")
def connect(actor: Actor, form: ServiceForm) -> None:
    """Saves the service once it has answered."""
    background.refuse_if_busy(actor.workspace)
    before = models.chosen(actor.workspace) or Connection()
    same = before.endpoint if before.endpoint and before.endpoint.url == form.url else None
    endpoint = ModelEndpoint(url=form.url, key=form.key or (same.key if same else ""))
    names, offered = before.names if same else ModelNames(), []
    if form.model:
        _try_models(actor, endpoint, [form.model])
        names = names.but(default=form.model)
    else:
        offered = _offered(actor, endpoint)
        if len(offered) == 1 and not names.default:
            names = names.but(default=offered[0])
    with actor.db.transaction():
        settings.put(actor.db, models.CHOSEN_KEY, Connection(endpoint=endpoint, names=names))
        settings.put(actor.db, _OFFERED_KEY, {_server(form.url): offered})
        actor.log(f"connected the model service at {_server(form.url)}")
    local_host.choose(actor.workspace, None)


@needs("admin")
def list_models(actor: Actor) -> None:
    """Asks the service again; `in_use` then has its answer."""
    endpoint = _service(actor)
    settings.put(actor.db, _OFFERED_KEY, {_server(endpoint.url): _offered(actor, endpoint)})


@needs("admin")
def choose_models(actor: Actor, names: ModelNames) -> None:
    """Saves them once each has answered."""
    if not names.default:
        raise Invalid(fields={"default": "Choose a model."})
    _try_models(actor, _service(actor), _distinct(names))
    before = models.chosen(actor.workspace) or Connection()
    settings.put(actor.db, models.CHOSEN_KEY, before.but(names=names))
    actor.log(f"chose {listed(_distinct(names))} to play the roles")


@needs("admin")
def try_connection(actor: Actor) -> list[str]:
    """The models that answered, which is all that are in use; else it raises."""
    now = models.started(actor.workspace, models.connection(actor.workspace))
    if now.endpoint is None or not (names := _distinct(now.names)):
        raise Invalid("Choose a model first.")
    _try_models(actor, now.endpoint, names)
    return names


@needs("admin")
def forget(actor: Actor) -> None:
    """Erases the stored address, key and models, so that the environment's apply again."""
    settings.put(actor.db, models.CHOSEN_KEY, None)
    actor.log("removed the model service chosen in Settings")


def _service(actor: Actor) -> ModelEndpoint:
    endpoint = models.connection(actor.workspace).endpoint
    if endpoint is None or endpoint.only_model:
        raise Invalid("Connect a model service first.")
    return endpoint


def _server(url: str) -> str:
    """Without a password or query, which the environment's address may hold."""
    return urlsplit(url).netloc.rpartition("@")[2]


def _distinct(names: ModelNames) -> list[str]:
    return [name for name in dict.fromkeys(dict(names).values()) if name]


def _offered(actor: Actor, endpoint: ModelEndpoint) -> list[str]:
    return _ask(actor, endpoint.but(timeout=_LISTING_SECONDS), ModelClient.chat_models)


def _try_models(actor: Actor, endpoint: ModelEndpoint, names: list[str]) -> None:
    """A structured answer, since the customer and the judge need those."""
    question = [{"role": "user", "content": prompt_beside(__file__, "connection_check")}]

    async def ask_each(client: ModelClient) -> None:
        for name in names:
            await Model("agent", name, client, NoJournal()).structured(question, ConnectionCheck)

    _ask(actor, endpoint, ask_each)


def _ask(actor: Actor, endpoint: ModelEndpoint, work: Callable[[ModelClient], Awaitable[T]]) -> T:
    async def do_it() -> T:
        async with ModelClient(endpoint) as client:
            return await work(client)

    try:
        return actor.workspace.runner.call(do_it())
    except (Undecided, RunStopped) as error:
        # The same failure is worded for a run, where a role is playing and the reader may not be an admin.
        said = str(error).replace("The agent model", "The model").removesuffix(" An admin can correct it in Settings.")
        raise Invalid(said) from None
