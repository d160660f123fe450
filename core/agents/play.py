"""Playing one test: from frozen records to an outcome, touching no database and no global."""

from collections.abc import Callable

from core.agents.kinds import cannot_be_staged, observable
from core.agents.prepared import PreparedAgent
from core.agents.sources import sources_for
from core.conversation import Chat, converse, customer_for
from core.handoff import triggers_needing_model
from core.judge import judge_chat, judge_prompt_version, unobservable
from core.knowledge import Index
from core.llm import Models
from core.records.agent import AgentSettings, AgentSpec
from core.records.errors import Undecided
from core.records.journal import Journal
from core.records.models import HOW_TO_CONNECT, Connection, ModelRole
from core.records.outcome import Cast, Outcome
from core.records.test import Test
from core.records.text import listed


async def play(
    agent: PreparedAgent, test: Test, journal: Journal, on_reply: Callable[[], None] = lambda: None
) -> Outcome:
    settings, connection = agent.spec.settings, agent.services.connection
    cast = cast_for(settings, test, connection)
    models = agent.services.models(journal)
    try:
        if not can_play(settings, test, connection):
            missing = listed([*missing_models(settings, test, connection)])
            raise Undecided(f"This test needs a model for the {missing}. {HOW_TO_CONNECT}")
        if test.needs_judge and not test.has_rule_checks:
            models.playing("judge")  # Raises for a refused judge, before a chat is paid for.
        customer, bot = customer_for(test, models), agent.start(test, journal)
    except Undecided as error:
        return Outcome(verdict="error", reason=str(error), cast=cast)
    chat = await converse(customer, bot, test.most_replies, on_reply)
    return (await judge_played(agent.spec, agent.index, test, chat, models)).but(cast=cast)


async def judge_played(spec: AgentSpec, index: Index, test: Test, chat: Chat, models: Models) -> Outcome:
    """Whether the chat was played just now or long ago."""
    sources, cause = None, chat.cause
    if test.check_facts:
        try:
            sources = await sources_for(spec, index, test, chat.transcript)
        except Undecided as error:
            cause = cause or str(error)
    seen = observable(spec.settings)
    return await judge_chat(test, chat.transcript, chat.ending, seen, models, cause, sources)


def cast_for(settings: AgentSettings, test: Test, connection: Connection) -> Cast:
    judge = connection.model_for("judge") if test.needs_judge else ""
    return Cast(
        customer="" if test.exact_messages else connection.model_for("customer"),
        agent=connection.model_for("agent", settings.model) if settings.kind == "llm" else "",
        judge=judge,
        judge_prompt=judge_prompt_version() if judge else "",
        handoff=connection.model_for("handoff") if settings.handoff and not settings.runs_elsewhere else "",
    )


def missing_models(settings: AgentSettings, test: Test, connection: Connection) -> list[ModelRole]:
    """The roles that this test needs a model for, and has none."""
    cast = cast_for(settings, test, connection)
    missing: dict[ModelRole, bool] = {
        "customer": not test.exact_messages and not cast.customer,
        "agent": settings.kind == "llm" and not cast.agent,
        "handoff": not connection.model_for("handoff") and _hands_off_by_model(settings),
        "judge": test.needs_judge and not cast.judge,
    }
    return [role for role, lacks in missing.items() if lacks]


def _hands_off_by_model(settings: AgentSettings) -> bool:
    handoff = None if settings.runs_elsewhere else settings.handoff
    return bool(handoff and triggers_needing_model(handoff, settings.language))


def cannot_be_checked(settings: AgentSettings, test: Test) -> list[str]:
    """Why this test is bound to end in Error on this agent, whatever is said."""
    return list(filter(None, [*unobservable(test, observable(settings)), cannot_be_staged(settings, test)]))


def can_play(settings: AgentSettings, test: Test, connection: Connection) -> bool:
    missing = missing_models(settings, test, connection)
    # Without a judge, a rule check can still show a failure.
    return not missing or (missing == ["judge"] and test.has_rule_checks)
