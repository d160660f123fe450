"""Taking in real chats, uploaded or posted by a team's own bot."""

from collections.abc import Sequence
from dataclasses import replace

from core.agents import Services
from core.agents.prepared import handoff_model, prepare_triggers
from core.files import Problems, RealChat, name_key
from core.handoff import Triggers
from core.handoff.replay import first_finding
from core.handoff.reported import handoff_through_tool, in_utc, reported_handoff
from core.records.agent import AgentSettings
from core.records.base import Record, digest, new_id, now
from core.records.errors import Invalid, RunStopped, Undecided
from core.records.inbox import ChatSource, SavedChat
from core.records.journal import NoJournal
from core.records.saved import SavedAgent
from core.records.text import counted
from core.runs.session import together
from core.workspace import agents, handoffs, jobs
from core.workspace.access import Actor, needs

MOST_AT_ONCE = 5000


class Added(Record):
    ids: tuple[str, ...]
    new: int
    handoffs: int
    unchecked: int
    cause: str
    """Why the triggers could not decide on some."""


@needs("editor")
def add(actor: Actor, agent_id: str, chats: Sequence[RealChat], source: ChatSource) -> Added:
    """All or nothing. A chat that does not say whether it was handed off is put through the triggers."""
    if len(chats) > MOST_AT_ONCE:
        raise Invalid(f"Add up to {MOST_AT_ONCE:,} chats at a time; this has {len(chats):,}.")
    agent, problems = agents.get(actor, agent_id), Problems("The file" if source == "upload" else "The chat")
    by_id = {}
    for chat in chats:
        with problems.at(chat.place):
            saved = _as_saved(agent, chat, source)
            by_id[saved.id] = saved
    problems.raise_if_any()
    if silent := [chat for chat in by_id.values() if chat.replayed]:
        by_id |= jobs.with_services(actor.workspace, lambda services: _replayed(agent.settings, silent, services))
    new = handoffs.keep(actor.db, agent_id, list(by_id.values()))
    if source == "upload":
        actor.log(f'uploaded {counted(len(by_id), "chat")} to "{agent.name}"')
    causes = [chat.unchecked for chat in by_id.values() if chat.unchecked]
    return Added(
        ids=tuple(by_id),
        new=new,
        handoffs=sum(chat.handoff is not None for chat in by_id.values()),
        unchecked=len(causes),
        cause=next(iter(causes), ""),
    )


def _as_saved(agent: SavedAgent, chat: RealChat, source: ChatSource) -> SavedChat:
    # A bot's id names a chat as it grows. A file's may be "1" or "Line 1", in every file.
    content = [chat.customer_id, [message.text for message in chat.transcript]] if source == "upload" else None
    at = in_utc(chat.at) if chat.at else now()
    details = {"agent_id": agent.id, "source": source, "label": chat.id, "customer_id": chat.customer_id}
    chat_id = digest([agent.id, chat.id or new_id(), content])
    saved = handoffs.as_saved(chat_id, chat.transcript, {**details, "started_at": at})
    reports = [value for key, value in chat.extras.items() if name_key(key) == "handoff"]
    if not (reports := reports or list(filter(None, [handoff_through_tool(chat.transcript)]))):
        return saved.but(replayed=True)
    return saved.but(handoff=reported_handoff(reports[0], chat.transcript, agent.settings.language, at))


async def _replayed(settings: AgentSettings, chats: Sequence[SavedChat], services: Services) -> dict[str, SavedChat]:
    """Whatever goes wrong with a model, the chats are kept, and marked as not checked."""
    done: dict[str, SavedChat] = {}

    async def check(triggers: Triggers, chat: SavedChat) -> None:
        try:
            found = await first_finding(triggers, chat.transcript)
        except Undecided as error:
            done[chat.id] = chat.but(unchecked=str(error))
            return
        if found:
            done[chat.id] = chat.but(handoff=(await triggers.package(*found)).but(at=chat.started_at))
        else:
            done[chat.id] = chat.but(unchecked="" if triggers.model else triggers.unchecked_without_model)

    try:
        ready = replace(await prepare_triggers(settings, services), model=handoff_model(services, NoJournal()))
        await together(check(ready, chat) for chat in chats)
    except RunStopped as stop:
        return {chat.id: chat.but(unchecked=str(stop)) for chat in chats} | done
    return done
