"""An agent: everything that decides how it answers."""

from collections import Counter
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from core.records.article import MAX_ARTICLES, Article
from core.records.base import FieldsError, Json, Lines, Name, Record, Text
from core.records.errors import Invalid
from core.records.handoff import HandoffSettings
from core.records.outside import BotEndpoint
from core.records.procedure import Procedure
from core.records.requests import slots_in
from core.records.text import listed
from core.records.tools import CUSTOMER_DETAILS, NEXT_STEP, Action, BuiltInTool, Form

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
    actions: tuple[Action, ...] = Field((), max_length=60)
    forms: tuple[Form, ...] = Field((), max_length=30)
    procedures: tuple[Procedure, ...] = Field((), max_length=30)
    handoff: HandoffSettings | None = None
    endpoint: BotEndpoint | None = None

    @property
    def runs_elsewhere(self) -> bool:
        return self.kind in ("http", "openai")

    @property
    def tool_names(self) -> list[str]:
        """Everything that a model can call, and that a procedure can act with."""
        return [*self.tools, *(each.name for each in self.actions), *(each.name for each in self.forms)]

    def changed(self, changes: Json) -> Self:
        """Validated. `changes` holds records; taking away a tool that a step still uses is refused in those terms."""
        new = self.but(**changes)
        for tool in self.tool_names:
            if tool not in new.tool_names and (steps := new._steps_using(tool)):
                which = "that step" if len(steps) == 1 else "those steps"
                raise Invalid(f'"{tool}" is used by {listed(steps)}. Change {which} first, under Procedures.')
        return self.parse(dict(new))

    def _steps_using(self, tool: str) -> list[str]:
        return [
            f'step {number} of the procedure "{procedure.name}"'
            for procedure in self.procedures
            for number, step in enumerate(procedure.steps, 1)
            if step.act == tool
        ]

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if self.runs_elsewhere and self.endpoint is None:
            raise ValueError("A bot that runs elsewhere needs an endpoint with its URL.")
        if self.kind == "http" and self.endpoint:
            slots = slots_in([self.endpoint.url, self.endpoint.body], "value")
            if not {"message", "messages"} & set(slots):
                cause = "Put {message} where the customer's message goes, or the bot would never get it."
                raise FieldsError({"endpoint.body": cause})
        if self.kind == "openai" and self.endpoint and not isinstance(self.endpoint.body, dict | None):
            raise FieldsError({"endpoint.body": "For this kind of bot, the body holds extra named fields."})
        return self

    @model_validator(mode="after")
    def _tools_can_be_told_apart(self) -> Self:
        names = [*self.tool_names, *(each.name for each in self.procedures), NEXT_STEP, CUSTOMER_DETAILS]
        name, uses = Counter(map(str.lower, names)).most_common(1)[0]
        if uses > 1:
            raise ValueError(f'The name "{name}" is taken. Each tool, action, form and procedure needs its own.')
        for procedure in self.procedures:
            for number, step in enumerate(procedure.steps, 1):
                if step.act and step.act not in self.tool_names:
                    raise ValueError(
                        f'Step {number} of the procedure "{procedure.name}" uses "{step.act}", '
                        "but the agent has no such tool, action or form."
                    )
        return self


def with_tool_renamed(procedure: Procedure, old: str, new: str) -> Procedure:
    return procedure.but(steps=tuple(step.but(act=new) if step.act == old else step for step in procedure.steps))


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
