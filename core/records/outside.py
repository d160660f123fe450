"""How to reach a bot that runs elsewhere."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from core.records.base import Lines, Record, Text
from core.records.requests import Address, Body, Headers
from core.records.tools import upper

STARTING_CONCURRENCY = 8


def _json_path(path: str) -> str:
    if path:
        import jmespath

        try:
            jmespath.compile(path)
        except (ValueError, RecursionError):
            raise ValueError("This is not a path into the answer, such as data.answer.") from None
    return path


JsonPath = Annotated[Text, Field(max_length=500), AfterValidator(_json_path)]
BotMethod = Literal["POST", "PUT", "GET"]


class BotRequest(Record):
    url: Address = Field(min_length=1)
    method: Annotated[BotMethod, BeforeValidator(upper)] = "POST"
    body: Body = None


class Opening(BotRequest):
    """A request that opens each conversation. It carries the endpoint's headers."""

    conversation_id: JsonPath = ""
    """Where its answer names the conversation; empty if the bot takes the id that we make up."""


class BotEndpoint(BotRequest):
    headers: Headers = Field(default_factory=dict)
    opening: Opening | None = None
    reply: JsonPath = ""
    tools: JsonPath = ""
    tool_names: Lines = ()
    """The bot's own tools. A prohibition on any other name could be a misspelling, so it cannot pass."""
    sources: JsonPath = ""
    handoff: JsonPath = ""
    omits_empty_fields: bool = False
    """Whether an answer without the `tools` or `handoff` field means none, and not a misspelt path."""
    timeout: float = Field(60, gt=0, le=600)
    """Seconds for one whole answer."""
    test_instance: bool = False
