"""Models bound to a role and to one chat's journal."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from pydantic import ValidationError

from core.llm.client import ModelClient
from core.llm.structured import Structured, response_format
from core.records.base import Json, Record
from core.records.errors import Undecided
from core.records.inbound import read_json
from core.records.journal import Entry, Journal
from core.records.models import HOW_TO_CONNECT, Connection, ModelRole
from core.records.text import shorten

Shape = TypeVar("Shape", bound=Structured)


class ToolRequest(Record):
    id: str
    name: str
    arguments: str
    """As the model wrote them, which may not be JSON."""


class Answer(Record):
    text: str = ""
    tool_requests: tuple[ToolRequest, ...] = ()
    defect: str = ""
    """Why the text is not a whole answer, if it is not."""

    @classmethod
    def from_completion(cls, completion: Json) -> "Answer":
        """Read a Chat Completions body. Raises ValueError if it is not one."""
        try:
            choice = completion["choices"][0]
            message = choice["message"]
            requests = [
                ToolRequest(
                    id=call.get("id") or f"call_{number}",
                    name=call["function"]["name"],
                    arguments=call["function"].get("arguments") or "{}",
                )
                for number, call in enumerate(message.get("tool_calls") or ())
            ]
            defects = {"length": "was cut off at its length limit", "content_filter": "was blocked by a filter"}
            return cls(
                text=message.get("content") or message.get("refusal") or "",
                tool_requests=tuple(requests),
                defect=defects.get(choice.get("finish_reason"), ""),
            )
        except (LookupError, TypeError, AttributeError):
            raise ValueError("not a chat completion") from None


@dataclass(frozen=True)
class Model:
    role: ModelRole
    name: str
    client: ModelClient
    journal: Journal

    async def chat(self, messages: Sequence[Json], **options: object) -> Answer:
        """A whole answer. Options that are None are left out: reasoning models reject several."""
        answer = await self.complete(messages, **options)
        if answer.defect:
            raise Undecided(f"The {self.role} model's answer {answer.defect}.")
        return answer

    async def structured(
        self, messages: Sequence[Json], shape: type[Shape], verify: Callable[[Shape], None] | None = None
    ) -> Shape:
        """An answer of this shape, asked for once more if need be. `verify` rejects one by ValueError."""
        problem = ""
        for _ in range(2):
            again = f"Your answer could not be used: {problem}. Answer again, in the required JSON format."
            asked = [*messages, {"role": "user", "content": again}] if problem else messages
            answer = await self.complete(asked, response_format=response_format(shape))
            try:
                parsed = read_structured(answer, shape)
                if verify:
                    verify(parsed)
            except ValueError as error:
                problem = str(error)
            else:
                return parsed
        raise Undecided(f"The {self.role} model's answer could not be used, twice: {problem}.")

    async def complete(self, messages: Sequence[Json], **options: object) -> Answer:
        """One journalled call, whatever it gives."""
        if options.get("tools") and self.client.endpoint.tools_refusal:
            raise Undecided(self.client.endpoint.tools_refusal)
        chosen = {name: value for name, value in options.items() if value is not None}
        body = {"model": self.name, "messages": list(messages), **chosen}
        request = {"endpoint": self.client.endpoint.identity, "body": body}
        entry = await self.journal.answer(self.role, request, lambda: self._ask(body))
        return Answer.model_validate(entry.answer)

    async def _ask(self, body: Json) -> Entry:
        started = time.monotonic()
        completion = await self.client.post("/chat/completions", body, self.role)
        try:
            usage = completion.get("usage") or {}
            return Entry(
                answer=Answer.from_completion(completion).model_dump(exclude_defaults=True),
                model=self.name,
                input_tokens=usage.get("prompt_tokens") or 0,
                cached_tokens=(usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0,
                output_tokens=usage.get("completion_tokens") or 0,
                seconds=time.monotonic() - started,
            )
        except (ValueError, AttributeError):
            raise Undecided(f'The {self.role} model "{self.name}" sent something other than an answer.') from None


def read_structured(answer: Answer, shape: type[Shape]) -> Shape:
    """Raises ValueError, worded to follow a colon, when the answer does not have this shape."""
    if answer.defect:
        raise ValueError(f"it {answer.defect}")
    try:
        data = read_json(answer.text)
    except ValueError:
        raise ValueError("it was not JSON") from None
    try:
        return shape.model_validate(data, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the answer"
        raise ValueError(shorten(f"{where}: {first['msg'].lower()}", 200)) from None


@dataclass(frozen=True)
class Models:
    """The models that one chat may call."""

    connection: Connection
    client: ModelClient | None
    journal: Journal

    def has(self, role: ModelRole) -> bool:
        return bool(self.connection.model_for(role))

    def playing(self, role: ModelRole, named: str = "") -> Model:
        name = self.connection.model_for(role, named)
        if self.client is None or not name:
            raise Undecided(f"This needs a model for the {role}. {HOW_TO_CONNECT}")
        if role == "judge" and self.client.endpoint.judge_refusal:
            raise Undecided(self.client.endpoint.judge_refusal)
        self.client.get_ready()
        return Model(role, name, self.client, self.journal)
