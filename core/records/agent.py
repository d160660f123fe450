"""An agent: everything that decides how it answers."""

from collections import Counter
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from core.records.article import MAX_ARTICLES, Article
from core.records.base import Lines, Name, Record, Text
from core.records.handoff import HandoffSettings
from core.records.outside import BotEndpoint
from core.records.tools import Action, BuiltInTool

Kind = Literal["llm", "faq", "http", "openai"]

KIND_LABELS: dict[Kind, str] = {
    "llm": "AI agent built here",
    "faq": "FAQ bot built here",
    "http": "Your existing bot",
    "openai": "Your existing bot",
}


class AgentSettings(Record):
    """The contents of agent.yaml."""

    name: Name
    kind: Kind = "llm"
    model: Text = ""
    temperature: float | None = Field(None, ge=0, le=2)
    language: Text = "en"
    instructions: Text = Field("", max_length=100_000)
    guardrails: Lines = ()
    search: Literal["keywords", "hybrid"] = "keywords"
    embedding_model: Text = ""
    """One of the endpoint's; empty for the built-in local one."""
    monthly_message_cap: int | None = Field(None, ge=0)
    tools: tuple[BuiltInTool, ...] = ()
    actions: tuple[Action, ...] = ()
    handoff: HandoffSettings | None = None
    endpoint: BotEndpoint | None = None

    @property
    def runs_elsewhere(self) -> bool:
        return self.kind in ("http", "openai")

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if self.runs_elsewhere and self.endpoint is None:
            raise ValueError("A bot that runs elsewhere needs an endpoint with its URL.")
        return self


class AgentSpec(Record):
    """What one version of an agent holds."""

    settings: AgentSettings
    articles: tuple[Article, ...] = Field((), max_length=MAX_ARTICLES)

    @field_validator("articles")
    @classmethod
    def _distinct(cls, articles: tuple[Article, ...]) -> tuple[Article, ...]:
        keys = Counter(article.key for article in articles)
        if len(keys) < len(articles):
            twin = next(article for article in articles if keys[article.key] > 1)
            raise ValueError(f'Two articles have the same {"id" if twin.id else "title"}: "{twin.title}".')
        return articles
