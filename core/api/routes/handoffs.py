"""Real chats from a team's own bot, the inbox, and measuring the triggers."""

from datetime import datetime

from pydantic import Field, JsonValue

from core.api.routing import Call, route
from core.files import RealChat
from core.files.messages import read_messages
from core.handoff.measure import Labelled
from core.records.agent import AgentSettings
from core.records.base import Record, Text
from core.records.run import ModelChoice
from core.workspace import handoffs, real_chats, triggers
from core.workspace.samples import agent_named


class PostedChat(Record):
    messages: JsonValue
    id: Text = Field("", max_length=200)
    customer_id: Text = ""
    at: datetime | None = None
    handoff: JsonValue = None


class Listing(Record):
    resolved: bool = False
    most: int = Field(100, ge=1, le=1000)
    skip: int = Field(0, ge=0, le=10**9)


class Measuring(Record):
    agent: Text | AgentSettings
    """A name, or the settings from a folder."""
    messages: tuple[Labelled, ...]
    models: ModelChoice = ModelChoice()


@route("POST", "/handoffs/measure")
def measure(call: Call) -> object:
    asked = Measuring.parse(call.body)
    settings = agent_named(call.actor, asked.agent).settings if isinstance(asked.agent, str) else asked.agent
    return triggers.measure_messages(call.actor, settings, asked.messages, asked.models)


@route("GET", "/handoffs/{name}")
def list_handoffs(call: Call, name: str) -> object:
    listing = Listing.parse(call.body)
    return handoffs.waiting(call.actor, agent_named(call.actor, name).id, **dict(listing))


@route("POST", "/handoffs/{name}/chats")
def post_chat(call: Call, name: str) -> object:
    posted = PostedChat.parse(call.body)
    chat = RealChat(
        id=posted.id,
        transcript=read_messages(posted.messages),
        customer_id=posted.customer_id,
        at=posted.at,
        extras=posted.model_dump(include={"handoff"}, exclude_unset=True),
    )
    added = real_chats.add(call.actor, agent_named(call.actor, name).id, [chat], "api")
    saved, _ = handoffs.chat(call.actor, added.ids[0])
    return saved.model_dump(include={"id", "handoff", "unchecked"})
