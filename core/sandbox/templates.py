"""Filling in a request. Each slot is filled once, so what a customer or a model wrote stays text."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import quote, urlencode, urlsplit

from pydantic import JsonValue

from core.records.errors import Undecided
from core.records.requests import SLOT

_MAY_STAND_IN_A_URL = "%/:=&?~+!$,;'@()*[]"


@dataclass(frozen=True)
class Template:
    secrets: Mapping[str, str]
    values: Mapping[str, JsonValue]

    def url(self, url: str, query: Mapping[str, JsonValue] | None = None) -> str:
        """The address, fully encoded. Raises ValueError for a value that would lead to another path."""
        from yarl import URL

        parts = urlsplit(url)
        for slot in SLOT.finditer(parts.path):
            if slot["value"] in self.values and _leaves_its_place(_as_text(self.values[slot["value"]])):
                raise ValueError(f"this value of {slot['value']} cannot be part of an address")
        added = urlencode({name: _as_text(value) for name, value in (query or {}).items()}, quote_via=quote)
        asked = "&".join(filter(None, [self._encoded(parts.query), added]))
        server = URL(f"{parts.scheme}://{parts.netloc}")
        return f"{server}{self._encoded(parts.path)}{'?' if asked else ''}{asked}"

    def headers(self, headers: Mapping[str, str]) -> dict[str, str]:
        return {name: self._text(value, lambda text: " ".join(text.split())) for name, value in headers.items()}

    def body(self, template: JsonValue) -> JsonValue:
        if isinstance(template, dict):
            return {key: self.body(item) for key, item in template.items()}
        if isinstance(template, list):
            return [self.body(item) for item in template]
        if not isinstance(template, str):
            return template
        # Alone in its text, a slot keeps its type: "{messages}" becomes a list.
        whole = SLOT.fullmatch(template)
        return self.values[whole["value"]] if whole and whole["value"] in self.values else self._text(template)

    def _encoded(self, part: str) -> str:
        filled = self._text(part, lambda text: quote(text, safe=""))
        return quote(filled, safe=_MAY_STAND_IN_A_URL)

    def _text(self, template: str, encode: Callable[[str], str] = str) -> str:
        def fill(slot: re.Match[str]) -> str:
            if slot["secret"]:
                return encode(self._secret(slot["secret"]))
            return encode(_as_text(self.values[slot["value"]])) if slot["value"] in self.values else slot[0]

        return SLOT.sub(fill, template)

    def _secret(self, name: str) -> str:
        if name not in self.secrets:
            raise Undecided(
                f"The secret {name} is not set. An admin can add it in Settings, or set REHEARSAL_SECRET_{name}."
            )
        return self.secrets[name].strip()


def _as_text(value: JsonValue) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _leaves_its_place(value: str) -> bool:
    # Encoding is not enough: dots need none, and some servers decode slashes before they resolve a path.
    return any(not piece.split(";")[0].strip(". ") for piece in re.split(r"[/\\]", value))
