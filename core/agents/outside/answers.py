"""What a bot sent back, plain or as a stream of events, and the values at a path into it."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from core.records.errors import Undecided
from core.records.text import shorten
from core.sandbox import Response, Scrubber

_JSON_LINES = ("application/x-ndjson", "application/jsonl")


@dataclass(frozen=True)
class BotAnswer:
    parts: list[Any]
    """Each event of a stream, or else the one body. JSON where it was JSON; secrets are taken out."""
    streamed: bool
    scrub: Scrubber

    def found(self, path: str) -> list[Any]:
        """What stands at `path` in each part that has it. No path is the whole of each part."""
        import jmespath

        try:
            found = [jmespath.search(path, part) for part in self.parts] if path else self.parts
        except (ValueError, TypeError):
            raise Undecided(f"The path {path} does not fit the bot's answer.") from None
        return [each for each in found if each is not None]

    def values(self, path: str) -> list[Any]:
        """The same, with lists flattened."""
        return list(_flattened(self.found(path)))

    def text(self, path: str) -> str:
        pieces = [str(each) for each in self.values(path) if not isinstance(each, dict | bool)]
        # A secret may have been spread over several events.
        return self.scrub.text(_joined(pieces) if self.streamed else "\n\n".join(pieces)).strip()

    def text_paths(self) -> dict[str, str]:
        """Each path that leads to text, with that text. The likeliest reply comes first."""
        paths = list(dict.fromkeys(path for part in self.parts for path in _paths(part, "", 8)))[:100]
        texts = {path: text for path in paths if (text := self.text(path))}
        return dict(sorted(texts.items(), key=lambda each: _likeness(*each), reverse=True))


def read_answer(response: Response, scrub: Scrubber) -> BotAnswer:
    if response.content_type == "text/event-stream":
        return _streamed(_events(response.raw), scrub)
    if response.content_type in _JSON_LINES:
        return _streamed((("", line) for line in response.raw.split("\n") if line.strip()), scrub)
    if re.match(r"\s*<(!doctype|html)", response.raw, re.IGNORECASE):
        raise Undecided("The bot's address gave a web page, not an answer. Check the address.")
    return BotAnswer([_parsed(response.raw, scrub)], False, scrub)


def _streamed(events: Iterable[tuple[str, str]], scrub: Scrubber) -> BotAnswer:
    parts = []
    for name, data in events:
        parts.append(part := _parsed(data, scrub))
        fields = part if isinstance(part, dict) else {}
        # Half an answer must not be judged as if it were whole.
        if fields.get("error") or "error" in (name, fields.get("type"), fields.get("event")):
            said = shorten(json.dumps(part, ensure_ascii=False), 200)
            raise Undecided(f"The bot reported an error part-way through its answer: {said}")
    return BotAnswer(parts, True, scrub)


def _parsed(raw: str, scrub: Scrubber) -> Any:
    try:
        # A piece of plain text such as " 30" is also JSON, and would lose its space.
        return scrub.json(raw) if raw.lstrip().startswith(("{", "[", '"')) else scrub.text(raw)
    except ValueError:
        return scrub.text(raw)


def _flattened(items: list[Any]) -> Iterator[Any]:
    for item in items:
        if isinstance(item, list):
            yield from _flattened(item)
        elif item is not None:
            yield item


def _events(stream: str) -> Iterator[tuple[str, str]]:
    """The name and data of each server-sent event."""
    for block in re.sub(r"\r\n?", "\n", stream).split("\n\n"):
        lines = [line.partition(":") for line in block.split("\n")]
        data = [value.removeprefix(" ") for field, _, value in lines if field == "data"]
        if data == ["[DONE]"]:
            return
        if data:
            yield next((value.strip() for field, _, value in lines if field == "event"), ""), "\n".join(data)


def _joined(pieces: list[str]) -> str:
    """Streams send new words, or all the words so far, or new words and then the whole."""
    pieces = [piece for piece in pieces if piece]
    growing = len(set(pieces)) > 1 and all(later.startswith(earlier) for earlier, later in pairwise(pieces))
    summed_up = len(pieces) > 2 and "".join(pieces[:-1]).strip() == pieces[-1].strip()
    return pieces[-1] if growing or summed_up else "".join(pieces)


def _paths(value: object, path: str, depth: int) -> Iterator[str]:
    if isinstance(value, str):
        yield path
    elif isinstance(value, list) and depth:
        for item in value:
            yield from _paths(item, f"{path}[]", depth - 1)
    elif isinstance(value, dict) and depth:
        for key, item in value.items():
            step = key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else json.dumps(key)
            yield from _paths(item, f"{path}.{step}" if path else step, depth - 1)


def _likeness(path: str, text: str) -> tuple[bool, bool, bool, int]:
    named = re.search("answer|reply|response|output|text|content|message|delta", path.rpartition(".")[2], re.I)
    echoed = re.search("input|query|question|request|source|citation|document", path, re.I)
    return not echoed, " " in text, bool(named), len(text)
