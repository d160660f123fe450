"""Taking in real chats, uploaded or posted by a team's own bot."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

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
from core.records.models import HOW_TO_CONNECT
from core.records.saved import SavedAgent
from core.records.text import counted
from core.runs.session import together
from core.store import inbox
from core.workspace import agents, handoffs, jobs
from core.workspace.access import Actor, needs
from core.workspace.paying_once import once
from core.workspace.triggers import model_in_use

MOST_AT_ONCE = 5000


class Added(Record):
    ids: tuple[str, ...]
    new: int
    handoffs: int
    unchecked: int


class Unchecked(Record):
    chats: int
    cause: str
    """Empty if it was the lack of a model, and that is over."""
    can_be_checked: bool


@needs("editor")
def add(actor: Actor, agent_id: str, chats: Sequence[RealChat], source: ChatSource) -> Added:
    """All or nothing. A chat that does not say whether it was handed off is put through any triggers that are on."""
    agent = agents.get(actor, agent_id)
    by_id = _all_as_saved(agent, chats, source)

    def check_and_keep() -> Added:
        kept = list((by_id | _checked(actor, agent, [chat for chat in by_id.values() if chat.replayed])).values())
        stored, new = handoffs.keep(actor.db, agent_id, kept, decided=bool(agent.settings.handoff))
        if source == "upload":
            actor.log(f'uploaded {counted(len(kept), "chat")} to "{agent.name}"')
        return _added(kept, stored, new)

    return once(actor.workspace, (source, agent_id, *(chat.model_dump_json() for chat in chats)), check_and_keep)


@needs("editor")
def calls_to_upload(actor: Actor, agent_id: str, chats: Sequence[RealChat]) -> int:
    agent = agents.get(actor, agent_id)
    return _most_calls(actor, agent, [chat for chat in _all_as_saved(agent, chats, "upload").values() if chat.replayed])


@needs("viewer")
def unchecked(actor: Actor, agent_id: str) -> Unchecked | None:
    """The stored chats on which the triggers could not decide, if there are any."""
    chats, cause = inbox.count_unchecked(actor.db, agent_id)
    if not chats:
        return None
    triggers = _triggers(agents.get(actor, agent_id))
    lacking = triggers.unchecked_without_model if triggers else ""
    if lacking and not model_in_use(actor):
        return Unchecked(chats=chats, cause=lacking, can_be_checked=False)
    return Unchecked(chats=chats, cause="" if HOW_TO_CONNECT in cause else cause, can_be_checked=True)


@needs("viewer")
def count_replayed(actor: Actor, agent_id: str) -> int:
    """How many stored chats a change of the triggers could decide differently."""
    return inbox.count_replayed(actor.db, agent_id)


@needs("editor")
def calls_to_check_again(actor: Actor, agent_id: str, *, every: bool = False) -> int:
    return _most_calls(actor, agents.get(actor, agent_id), _to_check_again(actor, agent_id, every))


@needs("editor")
def check_again(actor: Actor, agent_id: str, *, every: bool = False) -> Added:
    """Puts the unchecked chats, or `every` chat that the triggers decide, through the triggers as they are now."""
    agent = agents.get(actor, agent_id)

    def check_and_keep() -> Added:
        chats = [chat.but(handoff=None, unchecked="") for chat in _to_check_again(actor, agent_id, every)]
        checked = _checked(actor, agent, chats)
        with actor.db.transaction():
            # Meanwhile a chat may have been deleted, or its bot may have sent more of it.
            stored = inbox.listed(actor.db, list(checked)).values()
            still_due = (chat for chat in stored if (chat.replayed if every else chat.unchecked))
            kept = [checked[chat.id] for chat in still_due if chat.turns == checked[chat.id].turns]
            return _added(kept, *handoffs.keep(actor.db, agent_id, kept))

    return once(actor.workspace, ("check again", agent_id, every, agent.settings.handoff), check_and_keep)


def _to_check_again(actor: Actor, agent_id: str, every: bool) -> list[SavedChat]:
    return (inbox.replayed if every else inbox.unchecked)(actor.db, agent_id, MOST_AT_ONCE)


def _added(chats: Sequence[SavedChat], stored: Sequence[SavedChat], new: int) -> Added:
    return Added(
        ids=tuple(chat.id for chat in chats),
        new=new,
        handoffs=sum(chat.handoff is not None for chat in stored),
        unchecked=sum(bool(chat.unchecked) for chat in chats),
    )


def _triggers(agent: SavedAgent) -> Triggers | None:
    return Triggers(agent.settings.handoff, agent.settings.language) if agent.settings.handoff else None


def _most_calls(actor: Actor, agent: SavedAgent, chats: Sequence[SavedChat]) -> int:
    """Any chat may end in a handoff, whose summary is one more."""
    if not (triggers := _triggers(agent)) or not model_in_use(actor):
        return 0
    return sum(triggers.most_calls(chat.transcript) + 1 for chat in chats)


def _all_as_saved(agent: SavedAgent, chats: Sequence[RealChat], source: ChatSource) -> dict[str, SavedChat]:
    if len(chats) > MOST_AT_ONCE:
        raise Invalid(f"Add up to {MOST_AT_ONCE:,} chats at a time; this has {len(chats):,}.")
    problems, by_id = Problems("The file" if source == "upload" else "The chat"), {}
    for chat in chats:
        with problems.at(chat.place):
            saved = _as_saved(agent, chat, source)
            by_id[saved.id] = saved
    problems.raise_if_any()
    return by_id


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


def _checked(actor: Actor, agent: SavedAgent, chats: Sequence[SavedChat]) -> dict[str, SavedChat]:
    if not (chats and agent.settings.handoff):
        return {chat.id: chat for chat in chats}
    return jobs.with_services(actor.workspace, partial(_replayed, agent.settings, chats))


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
