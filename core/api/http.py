"""The API over HTTP. No address is trusted, loopback included: every route but the health check needs a token."""

from collections.abc import Callable

from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from core.api.routing import Page, dispatch
from core.records.base import Json
from core.records.errors import Conflict, Forbidden, Invalid, NotFound, RehearsalError, SignedOut
from core.records.inbound import read_json
from core.workspace import Actor, Workspace

LARGEST_BODY = 100 * 1024 * 1024
STATUSES = {Invalid: 400, SignedOut: 401, Forbidden: 403, NotFound: 404, Conflict: 409}


def api_routes(workspace: Workspace) -> list[Route]:
    async def health(_: Request) -> Response:
        return JSONResponse({"status": "ok"})

    async def api(request: Request) -> Response:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        actor = Actor(workspace, token.strip() if scheme.lower() == "bearer" else "", "api")
        target = request.scope["raw_path"].decode("latin-1").partition("?")[0].removeprefix("/api")
        try:
            # Before the body is read: a stranger must not make us hold one.
            await run_in_threadpool(actor.require, "viewer")
            raw = await _body(request)
            return await run_in_threadpool(
                _answer, lambda: dispatch(actor, request.method, f"{target}?{request.url.query}", _parsed(raw))
            )
        except RehearsalError as error:
            status = next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 503)
            return JSONResponse(
                {"error": str(error)}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None
            )

    methods = ["GET", "POST", "PUT", "PATCH", "DELETE"]
    return [Route("/api/health", health), Route("/api/{rest:path}", api, methods=methods)]


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_BODY:
            raise Invalid(f"A request may hold up to {LARGEST_BODY // 2**20} MB.")
    return bytes(body)


def _parsed(raw: bytes) -> Json:
    try:
        body = read_json(raw or b"{}")
    except ValueError as error:
        raise Invalid(f"The request's body is not JSON: {error}") from None
    if not isinstance(body, dict):
        raise Invalid("The request's body must be a JSON object.")
    return body


def _answer(handle: Callable[[], object]) -> Response:
    answer = handle()
    if isinstance(answer, Page):
        return HTMLResponse(answer.html)
    return Response(to_json(answer, inf_nan_mode="null"), media_type="application/json")
