"""Requests to addresses that an admin chose: sent once, never redirected, bounded in time and size."""

import asyncio
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Self

from pydantic import JsonValue

from core.records.errors import Undecided
from core.records.tools import SearchService
from core.sandbox.secrets import Scrubber

if TYPE_CHECKING:
    import aiohttp

MOST_BYTES = 5_000_000
_STREAM_END = re.compile(rb"(?m)^data: ?\[DONE\]\s*$")


class NeverSent(Undecided):
    """No connection was made, so the request can safely be sent again."""


@dataclass(frozen=True, repr=False)
class Request:
    """Filled in, so it may hold secrets."""

    method: str
    url: str
    headers: Mapping[str, str]
    seconds: float
    body: JsonValue = None
    cookies: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, repr=False)
class Response:
    status: int
    content_type: str
    headers: Mapping[str, str]
    cookies: Mapping[str, str]
    raw: str
    """It may repeat a secret: read it through `Web.scrub`."""
    whole: bool
    """False if it went on beyond `MOST_BYTES`."""


class Web:
    """One for each run. `secrets` holds every value that `${NAME}` may read."""

    def __init__(self, secrets: Mapping[str, str], search: SearchService | None = None) -> None:
        self.secrets = secrets
        self.search = search
        self.scrub = Scrubber([*secrets.values(), search.key if search else ""])

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if "_session" in vars(self):
            await self._session.close()

    @cached_property
    def _session(self) -> "aiohttp.ClientSession":
        import aiohttp

        return aiohttp.ClientSession(
            # When a kept connection turns out to be dead, nobody can tell whether the request arrived.
            connector=aiohttp.TCPConnector(limit=0, force_close=True),
            # Shared cookies would carry one chat's state into another.
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=None),
            middlewares=[_only_once],
            # A site's security policy can be longer than the usual 8 KB.
            max_field_size=65_536,
        )

    async def send(self, who: str, request: Request) -> Response:
        """`who` names the other side in errors, which never quote the request: it may hold secrets."""
        import aiohttp

        try:
            async with asyncio.timeout(request.seconds):
                return await self._exchange(request)
        except aiohttp.ClientSSLError:
            raise Undecided(f"{who} could not be reached securely. Check its address and certificate.") from None
        except aiohttp.ClientConnectorError:
            raise NeverSent(f"{who} could not be reached. Check its address, and that it is running.") from None
        except TimeoutError:
            raise Undecided(f"{who} did not answer in {request.seconds:g} seconds.") from None
        except aiohttp.ClientError:
            raise Undecided(f"{who} broke the connection before its answer was complete.") from None
        except (ValueError, LookupError):
            raise Undecided(f"{who} could not be talked to. Check its address and headers.") from None

    async def _exchange(self, request: Request) -> Response:
        from yarl import URL

        headers, data = dict(request.headers), None
        if request.body is not None:
            data = json.dumps(request.body, ensure_ascii=False).encode()
            if "content-type" not in map(str.lower, headers):
                headers["Content-Type"] = "application/json"
        async with self._session.request(
            request.method,
            URL(request.url, encoded=True),
            headers=headers,
            data=data,
            cookies=request.cookies,
            allow_redirects=False,
        ) as response:
            received = await _read(response)
            return Response(
                status=response.status,
                content_type=response.content_type,
                headers=response.headers,
                cookies={name: cookie.value for name, cookie in response.cookies.items()},
                raw=received.decode(response.charset or "utf-8", "replace").removeprefix("\ufeff"),
                whole=len(received) <= MOST_BYTES,
            )


async def _read(response: "aiohttp.ClientResponse") -> bytearray:
    received = bytearray()
    async for chunk in response.content.iter_any():
        received += chunk
        # Some servers hold a stream open after its last event.
        ended = response.content_type == "text/event-stream" and _STREAM_END.search(received[-64:])
        if ended or len(received) > MOST_BYTES:
            break
    return received


async def _only_once(request: "aiohttp.ClientRequest", send: "aiohttp.ClientHandlerType") -> "aiohttp.ClientResponse":
    """After these two errors, aiohttp would send a GET or a PUT again by itself."""
    import aiohttp

    try:
        return await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise aiohttp.ClientError from error
