"""Chatting with an agent by hand, through the same code and sandbox as its tests."""

import time
from dataclasses import dataclass, field, replace
from functools import partial

from core.agents import Services, prepare, refusal_to_run
from core.agents.outside import Conversation, HttpBot, OpenAiBot
from core.records.agent import AgentSpec
from core.records.base import Json, new_id
from core.records.chat import Message, handoff_in
from core.records.errors import Invalid
from core.records.journal import NoJournal
from core.records.test import MAX_SCRIPT_LINES, Situation
from core.records.text import shorten
from core.records.unfinished import UnfinishedReply
from core.runs.allowance import Caps
from core.store.writer import Writer
from core.workspace import agents, handoffs, jobs, runs, tests
from core.workspace.access import Actor, needs

LONGEST_MESSAGE = 10_000


@dataclass(frozen=True)
class Chat:
    agent_id: str
    situation: Situation = field(default_factory=lambda: Situation.parse({}))
    customer_id: str = ""
    transcript: tuple[Message, ...] = ()
    cut_short_by: str = ""
    """Why the last reply broke off, if it did."""
    unsent: tuple[str, ...] = ()
    """Messages that asking again has not got to, kept so that nobody has to type them twice."""
    recorded: bool = False
    """Whether it is among the saved chats, which a test's own chat is not."""
    id: str = field(default_factory=new_id)
    conversations: dict[str, Conversation] = field(default_factory=dict, repr=False)
    """By an outside bot's address, so that its cookies never go to another."""

    @property
    def said(self) -> list[str]:
        return [message.text for message in self.transcript if message.role == "customer"]

    def emptied(self) -> "Chat":
        """A new chat, with all of this one's messages still to send."""
        return Chat(self.agent_id, self.situation, self.customer_id, unsent=(*self.said, *self.unsent))


@needs("editor")
def from_result(actor: Actor, result_id: str) -> Chat:
    """That result's chat, with the tool results and the note that its test stated."""
    result, outcome = runs.result(actor, result_id)
    test = tests.revision(actor, result.test_id, result.revision).test
    situation = Situation.parse(test.model_dump(include=set(Situation.model_fields)))
    return Chat(result.agent_id, situation, transcript=outcome.transcript)


@needs("editor")
def why_closed(actor: Actor, chat: Chat) -> str:
    """Why this chat can take no further message; empty if it can."""
    settings = agents.get(actor, chat.agent_id).settings
    if refusal := refusal_to_run(settings):
        return refusal
    if handoff_in(chat.transcript):
        return "This chat was handed off to a person, so the agent no longer answers in it."
    endpoint = settings.endpoint if settings.runs_elsewhere else None
    if endpoint and chat.transcript and endpoint.url not in chat.conversations:
        return "The bot no longer has this conversation. Ask it again, or start a new chat."
    return f"A chat has at most {MAX_SCRIPT_LINES} messages." if len(chat.said) >= MAX_SCRIPT_LINES else ""


@needs("editor")
def say(actor: Actor, chat: Chat, text: str) -> Chat:
    """The chat with this message and the current version's reply, which counts against the caps."""
    if cause := why_closed(actor, chat):
        raise Invalid(cause)
    if not text.strip() or len(text) > LONGEST_MESSAGE:
        raise Invalid(f"Write a message of at most {LONGEST_MESSAGE:,} characters.")
    asked = replace(chat, transcript=(*chat.transcript, Message(role="customer", text=text)), cut_short_by="")
    work = partial(_answered, actor, agents.spec(actor, chat.agent_id), _situation(actor, chat), asked)
    answered = jobs.with_services(actor.workspace, work)
    handoffs.record_playground_chat(actor, chat.agent_id, chat.id, answered.transcript, chat.customer_id)
    return replace(answered, recorded=True, unsent=chat.unsent[1:] if chat.unsent[:1] == (text,) else chat.unsent)


@needs("editor")
def as_test(actor: Actor, chat: Chat) -> Json:
    """The fields of a test that plays this chat again. What it should check is left to its author."""
    handoff = handoff_in(chat.transcript)
    return {
        **_situation(actor, chat).model_dump(),
        "name": tests.free_name(actor, chat.agent_id, shorten(chat.said[0], 60)),
        # In a script, each line is a message of its own.
        "script": [" ".join(text.split()) for text in chat.said],
        "expect_handoff": handoff and (handoff.trigger or "any"),
    }


def _situation(actor: Actor, chat: Chat) -> Situation:
    note = handoffs.note_for(actor, chat.agent_id, chat.customer_id) if chat.customer_id.strip() else ""
    return chat.situation.but(customer_note=note) if note else chat.situation


async def _answered(actor: Actor, spec: AgentSpec, situation: Situation, chat: Chat, services: Services) -> Chat:
    agent = (await prepare(spec, services)).start(situation, NoJournal())
    if isinstance(agent, HttpBot | OpenAiBot):
        agent.line.conversation = chat.conversations.setdefault(agent.line.endpoint.url, Conversation())
    caps = Caps(chat.agent_id, spec.settings.monthly_message_cap, actor.workspace.limits.monthly_messages)
    writer, started = Writer(actor.db), time.monotonic()
    try:
        async with actor.workspace.runner.allowance.reserve(caps, 1, writer) as messages:
            reply = await agent.reply(chat.transcript)
            messages.used = 1
    except UnfinishedReply as error:
        return replace(chat, transcript=(*chat.transcript, error.so_far), cut_short_by=str(error))
    await writer.stored()
    return replace(chat, transcript=(*chat.transcript, reply.but(seconds=round(time.monotonic() - started, 3))))
