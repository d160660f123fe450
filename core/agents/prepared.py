"""An agent made ready once, for many chats. Tests and the playground both start here."""

from dataclasses import dataclass

from core.agents.handing_off import HandingOff
from core.agents.kinds import start_agent
from core.agents.services import Services
from core.conversation import Agent
from core.handoff import Triggers
from core.knowledge import Index, build_index
from core.llm import Model
from core.records.agent import AgentSettings, AgentSpec
from core.records.handoff import HandoffSettings
from core.records.journal import Journal
from core.records.test import Situation


@dataclass(frozen=True)
class PreparedAgent:
    spec: AgentSpec
    index: Index
    services: Services
    triggers: Triggers | None = None

    def start(self, situation: Situation, journal: Journal) -> Agent:
        """The agent for one chat."""
        settings = self.spec.settings
        agent = start_agent(settings, self.index, self.services, situation, journal)
        if settings.runs_elsewhere:
            return agent
        model = handoff_model(self.services, journal)
        return HandingOff(agent, settings.language, model, self.triggers and self.triggers.using(model))


async def prepare(spec: AgentSpec, services: Services) -> PreparedAgent:
    index = await build_index(spec, services.embedders)
    if spec.settings.handoff is None or spec.settings.runs_elsewhere:
        return PreparedAgent(spec, index, services)
    return PreparedAgent(spec, index, services, await prepare_triggers(spec.settings, services))


async def prepare_triggers(settings: AgentSettings, services: Services) -> Triggers:
    handoff = settings.handoff or HandoffSettings()
    named = settings.embedding_model if handoff.scope_examples else ""
    embedder = services.embedders.endpoint(named) if named else services.embedders.local(settings.language)
    has_model = bool(services.connection.model_for("handoff"))
    return await Triggers.prepare(handoff, settings.language, embedder, has_model=has_model)


def handoff_model(services: Services, journal: Journal) -> Model | None:
    models = services.models(journal)
    return models.playing("handoff") if models.has("handoff") else None
