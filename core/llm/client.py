"""The connection to one OpenAI-compatible endpoint."""

import asyncio
import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Awaitable, Callable
from functools import cached_property
from ipaddress import ip_address
from typing import TYPE_CHECKING, Self
from urllib.parse import unquote, urlsplit

from pydantic_core import to_json

from core.llm.retries import Passing, Retries, retry_after
from core.llm.throttle import Throttle
from core.records.base import Json
from core.records.errors import RunStopped, Undecided
from core.records.inbound import read_json
from core.records.models import ModelEndpoint
from core.records.text import clean, shorten

if TYPE_CHECKING:
    import openai

# Model lists do not say what each model does, so its name has to.
_NOT_FOR_CHAT = re.compile(
    r"embed|whisper|tts|dall-e|image|moderation|audio|realtime|transcribe|rerank|sora|davinci|babbage"
)
# Servers without a key are often given a plain word, which must stay readable in chats.
_PLACEHOLDER_KEY = re.compile(r".{0,7}|[A-Za-z]{,15}")


class ModelClient:
    """Use it with `async with`: an SDK client that is collected unclosed hangs other clients."""

    def __init__(self, endpoint: ModelEndpoint, throttle: Throttle | None = None) -> None:
        self.endpoint = endpoint
        shared = throttle or Throttle()
        self._retries: defaultdict[str, Retries] = defaultdict(lambda: Retries(shared))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if "_sdk" in vars(self):
            await self._sdk.close()

    def get_ready(self) -> None:
        """Loads the SDK now, so that it does not count as part of the first answer's time."""
        _ = self._sdk

    @cached_property
    def _sdk(self) -> "openai.AsyncOpenAI":
        # A run without models should not pay for loading it.
        from core.llm.sdk import openai

        if not re.fullmatch(r"[ -~]*", self.endpoint.key):
            raise RunStopped("The model service's key has a character that no key has. Copy it again.")
        if not _is_an_address(self.endpoint.url):
            raise RunStopped("The model service's address is not one. It should look like https://host/v1.")
        limits = type(openai.DEFAULT_CONNECTION_LIMITS)(max_connections=1000, max_keepalive_connections=1000)
        local = _on_this_computer(self.endpoint.url)
        # Such calls never meet a certificate, and the trusted ones are slow to load.
        plain_and_local = local and urlsplit(self.endpoint.url).scheme == "http"
        return openai.AsyncOpenAI(
            base_url=self._address(""),
            api_key=self.endpoint.key or "none",
            max_retries=0,
            timeout=openai.Timeout(None, connect=10),
            # The usual transport takes twice the time for each call, and more as connections grow.
            http_client=openai.DefaultAioHttpClient(
                auth=self._sign_in,
                follow_redirects=False,
                limits=limits,
                trust_env=not local,
                verify=not plain_and_local,
            ),
        )

    def _address(self, path: str) -> str:
        parts = urlsplit(self.endpoint.address)
        return parts._replace(path=parts.path.rstrip("/") + path).geturl()

    @cached_property
    def _sign_in(self) -> tuple[str, str] | None:
        """Sent apart from the address: the transport refuses them there, beside an Authorization header."""
        parts = urlsplit(self.endpoint.url)
        return None if parts.username is None else (unquote(parts.username), unquote(parts.password or ""))

    @cached_property
    def _secrets(self) -> list[str]:
        secrets = [self.endpoint.key]
        if self._sign_in:
            secrets += [b64encode(":".join(self._sign_in).encode()).decode(), self._sign_in[1]]
        return [secret for secret in secrets if not _PLACEHOLDER_KEY.fullmatch(secret)]

    async def post(self, path: str, body: Json, role: str) -> Json:
        """Send `body` as it is: the SDK's typed methods spend most of a call's time reshaping it."""
        who = f'The {role} model "{body["model"]}"'
        content = to_json(body)

        def send() -> Awaitable[bytes]:
            return self._sdk.post(self._address(path), content=content, cast_to=bytes)

        return await self._retries[who].call(lambda: self._exchange(who, send))

    async def chat_models(self) -> list[str]:
        try:
            listing = await self._exchange(
                "The model service", lambda: self._sdk.get(self._address("/models"), cast_to=bytes)
            )
            return sorted(model["id"] for model in listing["data"] if not _NOT_FOR_CHAT.search(model["id"]))
        except Passing as failure:
            raise Undecided(str(failure)) from None
        except (KeyError, TypeError):
            raise Undecided("The model service did not list its models. Check its address.") from None

    async def _exchange(self, who: str, request: Callable[[], Awaitable[bytes]]) -> Json:
        import aiohttp

        from core.llm.sdk import openai

        try:
            # The SDK's timeout is for each read, which a dripping answer outlasts.
            async with asyncio.timeout(self.endpoint.timeout):
                raw = await request()
        except TimeoutError:
            raise Passing("timeout", f"{who} did not answer in {self.endpoint.timeout:g} seconds.") from None
        except openai.APIStatusError as error:
            raise self._refusal(who, error) from None
        except (openai.APIConnectionError, aiohttp.ClientError, UnicodeError):
            # The SDK passes the last two on as they are, when an answer is not well-formed HTTP.
            raise Passing("down", f"{who} could not be reached, or cut its answer off.") from None
        try:
            answer = read_json(raw, self._scrub)
        except ValueError:
            answer = None
        if not isinstance(answer, dict):
            raise Passing("down", f"{who} sent a web page or other text, not an answer. Check the address.")
        return answer

    def _refusal(self, who: str, error: "openai.APIStatusError") -> Exception:
        status = error.status_code
        said = error.body.get("message") if isinstance(error.body, dict) else None
        detail = f" It said: {shorten(self._scrub(str(said)), 300)}" if said else ""
        if status == 401:
            # No detail: providers quote part of the key here.
            return RunStopped("The model service refused the key. An admin can correct it in Settings.")
        if status == 402 or error.code == "insufficient_quota":
            return RunStopped("The model service says that the account has no credit left.")
        if status == 404 or error.code == "model_not_found":
            return RunStopped(f"{who} was not found. Check the model's name and the service's address.")
        if status == 429:
            return Passing("busy", f"{who} stayed too busy to answer (429).", retry_after(error.response.headers))
        if status >= 500 or status in (408, 409):
            return Passing("down", f"{who} failed ({status}).{detail}", retry_after(error.response.headers))
        return Undecided(f"{who} refused the request ({status}).{detail}")

    def _scrub(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return clean(text)


def _is_an_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False


def _on_this_computer(url: str) -> bool:
    """Such calls must ignore the environment's proxy, or their chats and key would leave the computer."""
    host = ""
    try:
        host = urlsplit(url).hostname or ""
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
