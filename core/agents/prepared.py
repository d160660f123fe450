"""An agent made ready once, for many chats. Tests and the playground both start here."""

from dataclasses import dataclass

from core.agents.kinds import start_agent
from core.agents.services import Services
from core.conversation import Agent
from core.knowledge import Index, build_index
from core.records.agent import AgentSpec
from core.records.journal import Journal
from core.records.test import Situation


@dataclass(frozen=True)
class PreparedAgent:
    spec: AgentSpec
    index: Index
    services: Services

    def start(self, situation: Situation, journal: Journal) -> Agent:
        """The agent for one chat."""
        return start_agent(self.spec.settings, self.index, self.services, situation, journal)


async def prepare(spec: AgentSpec, services: Services) -> PreparedAgent:
    return PreparedAgent(spec, await build_index(spec, services.embedders), services)
