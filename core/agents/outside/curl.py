"""An endpoint from a pasted curl example."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import unquote, urlsplit

from pydantic import JsonValue

from core.agents.outside.command import read_command
from core.records.base import Json
from core.records.errors import Invalid
from core.records.inbound import read_json
from core.records.outside import BotEndpoint
from core.records.requests import is_credential, slots_in

# A browser's "Copy as cURL" adds these. They describe that one request, not the bot.
_NOT_KEPT = re.compile(r"sec-.*|host|connection|content-length|accept-encoding|priority|user-agent", re.I)
_MESSAGE = re.compile(r"(user|chat)?_?(message|text|query|question|input|prompt|content|utterance|msg|q)", re.I)
_HISTORY = re.compile(r"messages|(chat_?)?history", re.I)
_CONVERSATION = re.compile(r"(session|conversation|thread|sender)[_-]?(id)?|chat[_-]?id", re.I)


@dataclass(frozen=True)
class Example:
    kind: Literal["http", "openai"]
    endpoint: BotEndpoint
    model: str
    secrets: dict[str, str] = field(repr=False)
    """The keys that were written out in the example, under the names that the endpoint now uses."""


def from_curl(command: str, secret_prefix: str = "BOT") -> Example:
    """Raises Invalid. Names of new secrets start with `secret_prefix`."""
    given = read_command(command)
    if "url" not in given:
        raise Invalid("No address was found in this example. It should hold one that starts with https://.")
    marker = _Marker(re.sub(r"[^A-Z0-9]+", "_", secret_prefix.upper()).strip("_") or "BOT")
    url, sent = given["url"][0], _body(given)
    endpoint: Json = {
        "method": given.get("method", ["POST" if sent is not None else "GET"])[-1],
        "url": marker.url(url),
        "headers": {name: marker.header(name, value) for name, value in _headers(given)},
    }
    if isinstance(sent, dict) and urlsplit(url).path.rstrip("/").endswith("/completions"):
        extras = {name: marker.value(name, v) for name, v in sent.items() if name not in ("model", "messages")}
        chosen = BotEndpoint.parse({**endpoint, "body": extras or None})
        return Example("openai", chosen, str(sent.get("model", "")), marker.secrets)
    return Example("http", BotEndpoint.parse({**endpoint, "body": marker.value("", sent)}), "", marker.secrets)


def _headers(given: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    for line in given.get("header", ()):
        name, _, value = (part.strip() for part in line.partition(":"))
        if value and not _NOT_KEPT.fullmatch(name):
            yield name, value
    for cookie in given.get("cookie", ()):
        yield "Cookie", cookie
    for user in given.get("user", ()):
        if slots_in(user, "secret"):
            raise Invalid("Write the user name and password out in the example. They will be kept as a secret.")
        yield "Authorization", f"Basic {base64.b64encode(user.encode()).decode()}"


def _body(given: dict[str, list[str]]) -> JsonValue:
    if "data" not in given and "form" not in given:
        return None
    try:
        body: JsonValue = read_json(given.get("data", [""])[-1])
    except ValueError:
        raise Invalid("The example's data must be JSON, written out in the command itself.") from None
    return body


@dataclass
class _Marker:
    """Puts slots where the example has a key, a message or a conversation's id."""

    prefix: str
    secrets: dict[str, str] = field(default_factory=dict)

    def url(self, url: str) -> str:
        def marked(pair: re.Match[str]) -> str:
            slot = self.value(pair[1], value := unquote(pair[2]))
            return pair[0] if slot == value else f"{pair[1]}={slot}"

        return re.sub(r"(?<=[?&])([^=&]+)=([^&#]*)", marked, url)

    def header(self, name: str, value: str) -> str:
        if not is_credential(name, value):
            return "{conversation_id}" if _CONVERSATION.fullmatch(name.lower().removeprefix("x-")) else value
        scheme = re.match(r"(Bearer|Basic|Token) +", value, re.I)
        start = scheme[0] if scheme else ""
        return start + self._secret(name, value.removeprefix(start))

    def value(self, name: str, value: JsonValue) -> JsonValue:
        if isinstance(value, dict):
            return {key: self.value(key, item) for key, item in value.items()}
        if isinstance(value, list):
            is_chat = _HISTORY.fullmatch(name) and all(isinstance(m, dict) and "role" in m for m in value)
            return "{messages}" if is_chat else [self.value(name, item) for item in value]
        if isinstance(value, str) and is_credential(name, value):
            return self._secret(name, value)
        if isinstance(value, str) and _MESSAGE.fullmatch(name):
            return "{message}"
        return "{conversation_id}" if _CONVERSATION.fullmatch(name) else value

    def _secret(self, field_name: str, value: str) -> str:
        kind = re.sub(r"[^A-Z0-9]+", "_", field_name.upper().removeprefix("X-"))
        name = f"{self.prefix}_{'TOKEN' if kind == 'AUTHORIZATION' else kind}"
        while self.secrets.setdefault(name, value) != value:
            name += "_2"
        return f"${{{name}}}"
