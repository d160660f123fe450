"""What differs between the kinds of agent."""

from core.agents.faq import FaqAgent
from core.agents.llm import LlmAgent
from core.agents.services import Services
from core.conversation import Agent
from core.knowledge import Index
from core.records.agent import AgentSettings
from core.records.journal import Journal
from core.records.outcome import Observable
from core.records.test import Situation


def start_agent(
    settings: AgentSettings, index: Index, services: Services, situation: Situation, journal: Journal
) -> Agent:
    if settings.kind == "faq":
        return FaqAgent(index, settings.language)
    return LlmAgent(settings, index, services.models(journal).playing("agent", settings.model))


def observable(settings: AgentSettings) -> Observable:
    return Observable()


def refusal_to_run(settings: AgentSettings) -> str:
    """Why this agent may not be sent any message; empty if it may."""
    if settings.runs_elsewhere and not (settings.endpoint and settings.endpoint.test_instance):
        return (
            "This bot's own tools are outside the sandbox, so tests could send real tickets and emails. "
            "An admin must first state that it is a test instance (test_instance: true)."
        )
    return ""
