"""One structured call marks all of a chat's criteria."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

from pydantic import create_model

from core.llm import Model, Structured, prompt_beside
from core.records.base import Json, digest
from core.records.chat import Message, Transcript
from core.records.outcome import Check

PROMPT = prompt_beside(__file__, "criteria")


def judge_prompt_version() -> str:
    return digest(PROMPT)[:8]


@dataclass(frozen=True)
class Marks:
    checks: tuple[Check, ...]
    customer_fault: str = ""


class Judge(Protocol):
    async def mark(self, transcript: Transcript, criteria: Sequence[str]) -> Marks: ...


class Mark(Structured):
    # The reason comes first, so that the model reasons before it decides.
    reason: str
    messages: list[int]
    met: bool


@cache
def _answer_shape(criteria: int) -> type[Structured]:
    """A field for each criterion: a strict schema then cannot skip or repeat one."""
    fields: dict[str, Any] = {f"criterion_{number}": Mark for number in range(1, criteria + 1)}
    return create_model("Judgement", __base__=Structured, **fields)


@dataclass(frozen=True)
class ModelJudge:
    model: Model

    async def mark(self, transcript: Transcript, criteria: Sequence[str]) -> Marks:
        numbered = {f"criterion_{number}": text for number, text in enumerate(criteria, 1)}
        # As JSON, nothing written in the chat can pose as the end of the chat or as our words.
        case = {"chat": [_as_judged(*each) for each in enumerate(transcript, 1)], "criteria": numbered}

        def cites_real_messages(answer: Structured) -> None:
            for field in numbered:
                for number in getattr(answer, field).messages:
                    if not 1 <= number <= len(transcript):
                        raise ValueError(f"it cites message {number}, but the chat has {len(transcript)}")

        request = [
            {"role": "system", "content": PROMPT},
            {"role": "user", "content": json.dumps(case, ensure_ascii=False)},
        ]
        answer = await self.model.structured(request, _answer_shape(len(criteria)), cites_real_messages)
        marks: dict[str, Mark] = {field: getattr(answer, field) for field in numbered}
        return Marks(
            tuple(
                Check(
                    kind="criterion",
                    label=numbered[field],
                    met=m.met,
                    reason=m.reason,
                    evidence=tuple(m.messages),
                )
                for field, m in marks.items()
            )
        )


def _as_judged(number: int, message: Message) -> Json:
    judged: Json = {"number": number, "from": message.role, "text": message.text}
    if message.tools:
        judged["tool_calls"] = [
            call.model_dump(mode="json", include={"name", "arguments", "result", "shown"}, exclude_none=True)
            for call in message.tools
        ]
    if message.handoff:
        judged["handed_off_to_a_person"] = True
    return judged
