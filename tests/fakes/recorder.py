"""A server that records every request: a shop, a search service or an outside bot."""

import inspect
import json
from dataclasses import dataclass

from aiohttp import web

from tests.fakes.server import LoopbackServer


@dataclass
class Received:
    method: str
    target: str
    """The path and query, as they came over the wire."""
    headers: dict
    body: object
    request: web.BaseRequest


class Recorder(LoopbackServer):
    """`answer` is JSON, an aiohttp response, or a function (async or not) of the `Received` that gives one."""

    def __init__(self, answer=None):
        self.answer = answer or {"ok": True}
        self.received = []

    async def handle(self, request):
        body = await request.json() if request.can_read_body else None
        self.received.append(Received(request.method, request.raw_path, dict(request.headers), body, request))
        answer = self.answer(self.received[-1]) if callable(self.answer) else self.answer
        answer = await answer if inspect.isawaitable(answer) else answer
        return answer if isinstance(answer, web.StreamResponse) else web.json_response(answer)


def events(*data):
    """A stream of server-sent events."""
    lines = [f"data: {each if isinstance(each, str) else json.dumps(each)}\r\n\r\n" for each in data]
    return web.Response(text=": hello\r\n\r\n" + "".join(lines), content_type="text/event-stream")


def hang_up(received):
    received.request.transport.close()
    return web.Response()
