"""Which models answer, and where."""

import re
from typing import Literal

from pydantic import Field

from core.records.base import Record, Text

ModelRole = Literal["agent", "customer", "judge", "handoff", "prompt", "author"]

HOW_TO_CONNECT = (
    "An admin can connect one in Settings, with a key or the built-in local model, "
    "or set OPENAI_API_KEY and OPENAI_MODEL."
)


_SIGN_IN = re.compile(r"(?<=://)[^/?#]*@")


class ModelEndpoint(Record):
    """A URL and its key always travel as a pair."""

    url: Text
    key: str = Field("", repr=False)
    timeout: float = 120
    """Seconds for one whole answer."""
    concurrency: int | None = None
    """Set when the server is known to take no more at once."""
    only_model: str = ""
    """Set when this endpoint serves one model, which then plays every role."""
    judge_refusal: str = ""
    """Why this endpoint may not judge, if it may not."""
    tools_refusal: str = ""
    """Why this endpoint cannot be given tools, if it cannot. Some servers would drop them silently."""

    @property
    def address(self) -> str:
        """Without the name and password that the environment's may hold."""
        return _SIGN_IN.sub("", self.url)

    @property
    def identity(self) -> str:
        """What the journal knows it by: the built-in server's port changes at each start."""
        return self.only_model or self.address.rstrip("/")


class ModelNames(Record):
    default: Text = ""
    agent: Text = ""
    customer: Text = ""
    judge: Text = ""
    handoff: Text = ""


class Connection(Record):
    endpoint: ModelEndpoint | None = None
    names: ModelNames = ModelNames()

    def model_for(self, role: ModelRole, named: str = "") -> str:
        """The model that would play `role`, given the one that an agent or suite names. Empty if none."""
        if self.endpoint is None:
            return ""
        for_role: str = getattr(self.names, role, "")
        return self.endpoint.only_model or named or for_role or self.names.default
