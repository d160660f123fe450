"""What an agent can do besides answer."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from core.records.base import Record, Text

BuiltInTool = Literal["email_handoff", "live_chat", "booking", "orders", "lead_form", "web_search"]
Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
ToolName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class Parameter(Record):
    type: Literal["string", "integer", "number", "boolean"] = "string"
    description: Text = ""
    required: bool = True


class Action(Record):
    name: ToolName
    description: Text = ""
    method: Method = "POST"
    url: Text = ""
    headers: dict[str, str] = Field(default_factory=dict)
    parameters: dict[str, Parameter] = Field(default_factory=dict)
    client_side: bool = False
    test_result: JsonValue = None
    test_failure: Text = ""


class SearchService(Record):
    """The web search that an admin has set up."""

    url: Text
    key: str = Field("", repr=False)
