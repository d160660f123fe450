"""What differs between the kinds of agent."""

from core.agents.faq import FaqAgent
from core.agents.llm import LlmAgent
from core.agents.outside import HttpBot, Line, OpenAiBot
from core.agents.services import Services
from core.conversation import Agent
from core.knowledge import Index
from core.records.agent import AgentSettings
from core.records.errors import Undecided
from core.records.journal import Journal
from core.records.outcome import Observable
from core.records.test import Situation
from core.records.text import fold
from core.records.tools import CUSTOMER_DETAILS, HANDOFF_TOOLS
from core.sandbox import Sandbox, tools_of


def start_agent(
    settings: AgentSettings, index: Index, services: Services, situation: Situation, journal: Journal
) -> Agent:
    if refusal := refusal_to_run(settings) or cannot_be_staged(settings, situation):
        raise Undecided(refusal)
    if settings.kind == "faq":
        return FaqAgent(index, settings.language)
    sandbox = Sandbox(tools_of(settings), situation, services.web, journal, settings.runs_elsewhere)
    if not (settings.runs_elsewhere and settings.endpoint):
        return LlmAgent(settings, index, services.models(journal).playing("agent", settings.model), sandbox)
    line = Line(settings.endpoint, services.web, services.bot_retries, journal, situation.customer_note)
    return HttpBot(line) if settings.kind == "http" else OpenAiBot(settings, line, sandbox)


def observable(settings: AgentSettings) -> Observable:
    if settings.kind == "faq":
        return Observable()
    ours = _sandboxed_tools(settings) if settings.kind != "http" else frozenset()
    if not (settings.runs_elsewhere and (endpoint := settings.endpoint)):
        return Observable(tools=ours)
    # Without a path, a Chat Completions bot shows its calls only for the tools that it is said to have.
    reports_tools = bool(endpoint.tools or (settings.kind == "openai" and (ours or endpoint.tool_names)))
    names = ours | frozenset(endpoint.tool_names)
    hands_off = settings.kind == "openai" and (
        not names.isdisjoint(HANDOFF_TOOLS)
        or any(step.hand_off for procedure in settings.procedures for step in procedure.steps)
    )
    return Observable(
        reports_tools=reports_tools,
        tools=None if endpoint.tools and not endpoint.tool_names else names,
        reports_handoff=bool(endpoint.handoff or hands_off),
    )


def refusal_to_run(settings: AgentSettings) -> str:
    """Why this agent may not be sent any message; empty if it may."""
    if settings.runs_elsewhere and not (settings.endpoint and settings.endpoint.test_instance):
        return (
            "This bot's own tools are outside the sandbox, so tests could send real tickets and emails. "
            'An admin must first tick "This is a test instance" (in a file, test_instance: true).'
        )
    return ""


def _sandboxed_tools(settings: AgentSettings) -> frozenset[str]:
    recognises = settings.forms or {"lead_form", "booking"} & set(settings.tools)
    procedures = (procedure.name for procedure in settings.procedures)
    return frozenset([*settings.tool_names, *procedures, *([CUSTOMER_DETAILS] if recognises else [])])


def cannot_be_staged(settings: AgentSettings, situation: Situation) -> str:
    """Playing on without a stated result would test something other than what was written."""
    for name in [*situation.tool_results, *situation.tool_failures]:
        if settings.kind == "http":
            return f'This bot runs its tools itself, so the test cannot state what "{name}" returns.'
        known = settings.kind == "llm" and fold(name) in map(fold, settings.tool_names)
        if not known and settings.kind != "openai":
            return f'The test states a result for "{name}", but the agent has no tool of that name.'
    return ""
