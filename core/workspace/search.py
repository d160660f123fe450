"""Measuring an agent's search."""

from collections.abc import Sequence

from core.agents import Services
from core.knowledge import build_index
from core.knowledge.measure import Question, SearchScore, measure_search
from core.llm.embeddings import Embedders
from core.records.agent import AgentSpec
from core.records.run import ModelChoice
from core.workspace import jobs
from core.workspace.access import Actor, needs


@needs("editor")
def measure(actor: Actor, spec: AgentSpec, questions: Sequence[Question], choice: ModelChoice) -> SearchScore:
    """Stores nothing, not even embeddings."""

    async def measure_with(embedders: Embedders) -> SearchScore:
        return await measure_search(await build_index(spec, embedders), spec.articles, questions)

    async def through_the_endpoint(services: Services) -> SearchScore:
        return await measure_with(Embedders(services.client))

    if spec.settings.search == "hybrid" and spec.settings.embedding_model:
        return jobs.with_services(actor.workspace, through_the_endpoint, choice)
    return actor.workspace.runner.call(measure_with(Embedders()))
