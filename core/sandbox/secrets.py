"""Taking secrets out of what a server sends back."""

import base64
import html
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote, quote_plus

from core.records.inbound import read_json
from core.records.text import clean

HIDDEN = "[secret]"
# Anything shorter may well stand inside an ordinary word or number.
_DISTINCTIVE = 8


class Scrubber:
    def __init__(self, secrets: Iterable[str]) -> None:
        self._secrets = {secret.strip() for secret in secrets} - {""}
        forms = sorted({form for secret in self._secrets for form in _forms(secret)}, key=len, reverse=True)
        patterns = [
            re.escape(form) if len(form) >= _DISTINCTIVE else rf"(?<!\w){re.escape(form)}(?!\w)" for form in forms
        ]
        self._pattern = re.compile("|".join(patterns), re.IGNORECASE) if patterns else None

    def text(self, text: str) -> str:
        return clean(self._pattern.sub(HIDDEN, text) if self._pattern else text)

    def json(self, raw: str) -> Any:
        """Raises ValueError if `raw` is not JSON."""
        if any(secret.isdigit() for secret in self._secrets):
            raw = self._without_secret_numbers(raw)
        return read_json(raw, self.text)

    def _without_secret_numbers(self, raw: str) -> str:
        try:
            return json.dumps(json.loads(raw, parse_int=lambda n: HIDDEN if n in self._secrets else int(n)))
        except RecursionError:
            raise ValueError("it is nested too deeply") from None


def _forms(secret: str) -> Iterator[str]:
    """The secret as servers are known to repeat it."""
    escaped = json.dumps(secret)[1:-1]
    yield from (secret, escaped, escaped.replace("/", r"\/"), html.escape(secret))
    yield from (quote(secret), quote(secret, safe=""), quote_plus(secret), quote(quote(secret, safe="")))
    if len(secret) < _DISTINCTIVE:
        return
    data = secret.encode()
    yield data.hex()
    for encode in (base64.b64encode, base64.urlsafe_b64encode):
        yield encode(data).decode()
        # Inside a longer text, base64 depends on the offset. Only whole groups of three bytes are stable.
        for offset in range(3):
            rest = data[offset:]
            yield encode(rest[: len(rest) // 3 * 3]).decode()
    # A secret saved as "Bearer abc" may come back as "abc".
    if len(token := secret.split()[-1]) >= _DISTINCTIVE and token != secret:
        yield from _forms(token)
