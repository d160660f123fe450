"""The one way in which this package asks a model."""

import json

from core.records.base import Json
from core.records.chat import Transcript

_LONGEST_MESSAGE = 20_000


def request(prompt: str, case: Json) -> list[Json]:
    # As JSON, nothing written in the chat can pose as our words.
    return [{"role": "system", "content": prompt}, {"role": "user", "content": json.dumps(case, ensure_ascii=False)}]


def as_shown(chat: Transcript) -> list[Json]:
    return [{"from": message.role, "text": message.text[:_LONGEST_MESSAGE]} for message in chat]
