"""What a browser needs besides Streamlit: its sign-in cookie, and headers that keep text harmless."""

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.records.base import digest
from core.records.errors import Forbidden
from core.workspace import Workspace, sign_in

SESSION_PATH = "/session"
TICKET_HEADER = "X-Rehearsal-Ticket"

_HEADERS = {
    # A second line of defence: even if Markdown got through, no image could report who read it.
    "Content-Security-Policy": "img-src 'self' data: blob:; frame-ancestors 'self'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def cookie_name(workspace: Workspace) -> str:
    """Browsers share cookies between ports, so two workspaces on one computer need two names."""
    return f"rehearsal_{digest(str(workspace.home))[:8]}"


def session_route(workspace: Workspace) -> Route:
    async def start_session(request: Request) -> Response:
        # The ticket comes in a header, which no other site can make a browser send.
        try:
            token = await run_in_threadpool(sign_in.start_session, workspace, request.headers.get(TICKET_HEADER, ""))
        except Forbidden:
            return Response(status_code=403)
        response = Response(status_code=204)
        secure = request.headers.get("x-forwarded-proto", request.url.scheme) == "https"
        lasts = int(sign_in.SESSION_LASTS.total_seconds())
        response.set_cookie(cookie_name(workspace), token, max_age=lasts, httponly=True, samesite="lax", secure=secure)
        return response

    return Route(SESSION_PATH, start_session, methods=["POST"])


class SecurityHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await self._app(scope, receive, send_with_headers)
