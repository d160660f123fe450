"""Routes as plain functions from a `Call` to JSON, so that a command needs no web framework to use them."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from urllib.parse import parse_qsl, unquote

from core.records.base import Json
from core.records.errors import NotFound
from core.records.people import Role
from core.records.text import clean
from core.workspace import Actor


@dataclass(frozen=True)
class Call:
    actor: Actor
    body: Json
    """The JSON body, over the query's parameters."""


@dataclass(frozen=True)
class Page:
    """An answer that is a web page rather than JSON."""

    html: str


Handler = Callable[..., object]
"""Takes the `Call`, then each {part} of its path. It may return records."""

ROUTES: dict[tuple[str, str], tuple[Handler, Role]] = {}


def route(method: str, path: str, role: Role | None = None) -> Callable[[Handler], Handler]:
    """Operations check the role too. Checking it here as well refuses a request before its body is judged."""

    def register(handler: Handler) -> Handler:
        ROUTES[method, path] = handler, role or ("viewer" if method == "GET" else "editor")
        return handler

    return register


def dispatch(actor: Actor, method: str, target: str, body: Json) -> object:
    """`target` is what follows /api, still percent-encoded, so that a name may hold a slash."""
    path, _, query = target.partition("?")
    steps = [clean(unquote(step)) for step in path.strip("/").split("/")]
    if steps[0].isidentifier() and find_spec(module := f"core.api.routes.{steps[0]}"):
        import_module(module)
    for (wanted, pattern), (handler, role) in list(ROUTES.items()):
        parts = pattern.strip("/").split("/")
        if wanted == method and len(parts) == len(steps):
            pairs = list(zip(parts, steps, strict=True))
            if all(part == step or part.startswith("{") for part, step in pairs):
                actor.require(role)
                call = Call(actor, {**dict(parse_qsl(query)), **body})
                return handler(call, *(step for part, step in pairs if part.startswith("{")))
    raise NotFound(f"The API has no {method} /api{path}.")
