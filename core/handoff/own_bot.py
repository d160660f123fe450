"""The triggers, for a team's own Python bot."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from core.handoff.triggers import Triggers
from core.llm import Model, ModelClient
from core.llm.embeddings import Embedders
from core.records.chat import Message
from core.records.errors import Invalid
from core.records.handoff import Handoff, HandoffSettings
from core.records.journal import NoJournal
from core.records.models import ModelEndpoint

Messages = Sequence[Mapping[str, Any]]
"""OpenAI style, ending with the customer's latest message."""


@dataclass(frozen=True)
class Handoffs:
    triggers: Triggers

    @property
    def message(self) -> str:
        """What to tell the customer."""
        return self.triggers.message

    async def before_reply(self, messages: Messages) -> Handoff | None:
        chat = _as_chat(messages)
        finding = await self.triggers.on_message(chat)
        return await self.triggers.package(finding, chat) if finding else None

    async def before_sending(self, messages: Messages, draft: str) -> Handoff | None:
        chat = _as_chat(messages)
        finding = await self.triggers.on_draft(chat, draft)
        return await self.triggers.package(finding, chat, withheld=draft) if finding else None


@asynccontextmanager
async def open_handoffs(
    settings: Mapping[str, object],
    *,
    language: str = "en",
    model: str = "",
    base_url: str = "https://api.openai.com/v1",
    api_key: str = "",
) -> AsyncIterator[Handoffs]:
    """`settings` is the `handoff` part of agent.yaml. Without `model`, no model is called."""
    triggers = await Triggers.prepare(
        HandoffSettings.parse(settings), language, Embedders().local(language), has_model=bool(model)
    )
    async with ModelClient(ModelEndpoint(url=base_url, key=api_key)) as client:
        yield Handoffs(triggers.using(Model("handoff", model, client, NoJournal()) if model else None))


def _as_chat(messages: Messages) -> list[Message]:
    chat = [
        Message.parse({"role": "customer" if m["role"] == "user" else "agent", "text": _text(m.get("content"))})
        for m in messages
        if m["role"] == "user" or (m["role"] == "assistant" and m.get("content"))
    ]
    if not chat or chat[-1].role != "customer":
        raise Invalid('The messages must end with the customer\'s, whose role is "user".')
    return chat


def _text(content: object) -> object:
    if isinstance(content, list):
        return "\n".join(part.get("text", "") for part in content)
    return content or ""
