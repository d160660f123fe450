"""What every request that an admin describes has in common: an address, headers and named secrets."""

import re
from collections.abc import Iterator
from typing import Annotated
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator, JsonValue

from core.records.base import Text

SLOT = re.compile(r"\$\{(?P<secret>\w+)\}|\{(?P<value>[\w-]+)\}")
"""`${NAME}` stands for a secret, and `{name}` for a value from the chat."""

_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_CREDENTIAL_NAME = re.compile(
    r"(authorization|authentication|auth|key|token|secret|password|passwd|cookie|signature|credentials?)$",
    re.IGNORECASE,
)
_SHORTEST_CREDENTIAL = 8


def is_credential(name: str, value: object) -> bool:
    """Whether a header, query field or body field holds a key written out in full."""
    written_out = isinstance(value, str) and len(value) >= _SHORTEST_CREDENTIAL and not SLOT.search(value)
    return written_out and bool(_CREDENTIAL_NAME.search(name))


def slots_in(template: JsonValue, kind: str) -> list[str]:
    """The names of the "secret" or "value" slots, anywhere in a template."""
    texts = (text for _, text in _named_texts("", template))
    return list(dict.fromkeys(slot[kind] for text in texts for slot in SLOT.finditer(text) if slot[kind]))


def _named_texts(name: str, value: JsonValue) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _named_texts(key, item)
    elif isinstance(value, list):
        for item in value:
            yield from _named_texts(name, item)
    elif isinstance(value, str):
        yield name, value


def _without_credentials(template: JsonValue) -> JsonValue:
    # Settings are shown, exported and kept in every version, so a key must never be part of them.
    for name, text in _named_texts("", template):
        if is_credential(name, text):
            raise ValueError(
                f'"{name}" holds a key, which would show in exports. Write ${{NAME}} in its place, and have '
                "an admin save the key as a secret of that name in Settings, or set REHEARSAL_SECRET_NAME."
            )
    return template


def _address(url: str) -> str:
    if not url:
        return url
    try:
        parts = urlsplit(url)
        if "{" in parts.netloc:
            raise LookupError
        whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        whole = False
    except LookupError:
        raise ValueError("The server's name must be written out: nothing can be filled in there.") from None
    if not whole or re.search(r"\s", parts.netloc) or "\n" in url:
        raise ValueError("This must be a whole address, starting with https:// or http://.")
    if "@" in parts.netloc:
        raise ValueError("Leave the user name and password out, and use a header with a secret instead.")
    _without_credentials(dict(parse_qsl(parts.query)))
    return url


def _headers(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise ValueError(f'"{name}" cannot be the name of a header. Use letters, digits and hyphens.')
        if not value.isprintable():
            raise ValueError(f'The header "{name}" must fit on one line.')
    _without_credentials(dict(headers))
    return headers


Address = Annotated[Text, AfterValidator(_address)]
Headers = Annotated[dict[str, Text], AfterValidator(_headers)]
Body = Annotated[JsonValue, AfterValidator(_without_credentials)]
