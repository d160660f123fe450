"""How to reach a bot that runs elsewhere."""

from pydantic import Field, JsonValue

from core.records.base import Record, Text


class BotEndpoint(Record):
    url: Text
    headers: dict[str, str] = Field(default_factory=dict)
    body: JsonValue = None
    reply: Text = ""
    tools: Text = ""
    sources: Text = ""
    handoff: Text = ""
    test_instance: bool = False
