"""What an agent can do besides answer."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from core.records.base import FieldsError, Lines, Record, Text
from core.records.requests import Address, Headers, slots_in

BuiltInTool = Literal["email_handoff", "live_chat", "booking", "orders", "lead_form", "web_search"]

TOOL_LABELS: dict[BuiltInTool, str] = {
    "email_handoff": "Hand off by email",
    "live_chat": "Hand off to live chat",
    "booking": "Booking",
    "orders": "Orders and returns",
    "lead_form": "Lead form",
    "web_search": "Web search",
}
HANDOFF_TOOLS = ("email_handoff", "live_chat")
NEXT_STEP = "next_step"
"""The tool with which a model moves through a procedure."""
CUSTOMER_DETAILS = "customer_details"
"""The name under which a transcript shows the contact details and form answers that were recognised."""
REPORTED = "Reported by the bot, which ran it outside the sandbox."

SEARCH_URL = "https://api.search.brave.com/res/v1/web/search"


def _tool_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        raise ValueError("Use up to 64 plain letters, digits and underscores, as in refund_order.")
    return name


def upper(value: object) -> object:
    return value.strip().upper() if isinstance(value, str) else value


Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
ToolName = Annotated[Text, AfterValidator(_tool_name)]


class Parameter(Record):
    type: Literal["string", "integer", "number", "boolean"] = "string"
    description: Text = ""
    required: bool = True


class Action(Record):
    name: ToolName
    description: Text = ""
    method: Annotated[Method, BeforeValidator(upper)] = "POST"
    url: Address = ""
    headers: Headers = Field(default_factory=dict)
    parameters: dict[ToolName, Parameter] = Field(default_factory=dict)
    client_side: bool = False
    test_result: JsonValue = None
    test_failure: Text = ""

    @property
    def read_only(self) -> bool:
        """Whether a test may allow it to be really called."""
        return self.method == "GET" and bool(self.url) and not self.client_side

    @model_validator(mode="after")
    def _address_can_be_filled(self) -> Self:
        if unknown := [name for name in slots_in(self.url, "value") if name not in self.parameters]:
            raise FieldsError({"url": f"The address uses {{{unknown[0]}}}, but no parameter has that name."})
        return self


class Form(Record):
    """A form that the agent can show in the chat."""

    name: ToolName
    title: Text = ""
    description: Text = ""
    """When to show it."""
    fields: Lines = Field(max_length=30)

    @model_validator(mode="after")
    def _has_fields(self) -> Self:
        if not self.fields:
            raise FieldsError({"fields": "A form needs at least one field."})
        return self


class SearchService(Record):
    """The web search that an admin has set up: Brave Search, or a server that answers as it does."""

    url: Address = SEARCH_URL
    key: str = Field("", repr=False)
