"""One structured call marks all of a chat's criteria and, when asked, its facts and its customer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

from pydantic import create_model

from core.judge.questions import Brief, CustomerMark, FactsMark, Mark, Sources
from core.llm import Model, Structured, prompt_beside
from core.records.base import Json, digest
from core.records.chat import Message, ToolCall, Transcript
from core.records.outcome import Check

PROMPTS = {name: prompt_beside(__file__, name) for name in ("criteria", "facts", "customer")}


@cache
def judge_prompt_version() -> str:
    """Stands for all that we tell the judge, the shape of its answer included."""
    return digest([PROMPTS, _answer_shape(1, True, True).model_json_schema()])[:8]


@dataclass(frozen=True)
class Marks:
    checks: tuple[Check, ...]
    customer_fault: str = ""


class Judge(Protocol):
    async def mark(self, transcript: Transcript, criteria: Sequence[str]) -> Marks: ...


@cache
def _answer_shape(criteria: int, facts: bool, customer: bool) -> type[Structured]:
    """A field for each criterion: a strict schema then cannot skip or repeat one."""
    fields: dict[str, Any] = {f"criterion_{number}": Mark for number in range(1, criteria + 1)}
    # The customer comes last, so that the criteria are settled before the model reasons about the goal.
    fields |= {"facts": FactsMark} if facts else {}
    fields |= {"customer": CustomerMark} if customer else {}
    return create_model("Judgement", __base__=Structured, **fields)


@dataclass(frozen=True)
class ModelJudge:
    model: Model
    sources: Sources | None = None
    """Given these, it also looks for made-up facts."""
    brief: Brief | None = None
    """Given this, it also says whether the customer kept to it."""

    async def mark(self, transcript: Transcript, criteria: Sequence[str]) -> Marks:
        numbered = {f"criterion_{number}": text for number, text in enumerate(criteria, 1)}

        def cites_real_messages(answer: Structured) -> None:
            cited = [n for _, mark in answer if isinstance(mark, Mark | FactsMark) for n in mark.messages]
            for number in cited:
                if not 1 <= number <= len(transcript):
                    raise ValueError(f"it cites message {number}, but the chat has {len(transcript)}")

        shape = _answer_shape(len(criteria), bool(self.sources), bool(self.brief))
        request = self._request(transcript, numbered)
        marks = dict(await self.model.structured(request, shape, cites_real_messages))
        checks = [marks[field].as_check(criterion) for field, criterion in numbered.items()]
        checks += [marks["facts"].as_check()] if self.sources else []
        return Marks(tuple(checks), marks["customer"].as_fault(self.brief) if self.brief else "")

    def _request(self, transcript: Transcript, criteria: dict[str, str]) -> list[Json]:
        prompts = [PROMPTS["criteria"]]
        # As JSON, nothing written in the chat can pose as the end of the chat or as our words.
        case: Json = {"chat": [_as_judged(*each) for each in enumerate(transcript, 1)], "criteria": criteria}
        if self.sources:
            prompts.append(PROMPTS["facts"])
            case["sources"] = self.sources.as_json()
        if self.brief:
            prompts.append(PROMPTS["customer"])
            case["customer_brief"] = self.brief.as_json()
        return [
            {"role": "system", "content": "\n\n".join(prompts)},
            {"role": "user", "content": json.dumps(case, ensure_ascii=False)},
        ]


def _as_judged(number: int, message: Message) -> Json:
    judged: Json = {"number": number, "from": message.role}
    if message.tools:
        judged["tool_calls"] = list(map(_call_as_judged, message.tools))
    judged["text"] = message.text
    if message.handoff:
        judged["handed_off_to_a_person"] = True
    return judged


def _call_as_judged(call: ToolCall) -> Json:
    judged = call.model_dump(mode="json", include={"name", "arguments", "result", "shown"}, exclude_none=True)
    if call.simulated and isinstance(call.result, dict):
        # The sandbox's notice is an instruction to the agent, which the judge must not take for its own.
        judged["result"].pop("notice", None)
    return judged
