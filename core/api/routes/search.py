"""Measuring search."""

from pydantic import Field

from core.api.routing import Call, route
from core.knowledge.measure import Question
from core.records.agent import AgentSpec
from core.records.base import Record, Text
from core.records.run import ModelChoice
from core.workspace import agents, search
from core.workspace.samples import agent_named


class Measuring(Record):
    agent: Text | AgentSpec
    """A name, or the contents of a folder."""
    questions: tuple[Question, ...] = Field(max_length=50_000)
    models: ModelChoice = ModelChoice()


@route("POST", "/search/measure")
def measure(call: Call) -> object:
    asked = Measuring.parse(call.body)
    spec = asked.agent
    if isinstance(spec, str):
        spec = agents.spec(call.actor, agent_named(call.actor, spec).id)
    return search.measure(call.actor, spec, asked.questions, asked.models)
