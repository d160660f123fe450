"""An agent with its tests, as read from or written to a folder."""

from core.records.agent import AgentSpec
from core.records.base import Record
from core.records.test import Test


class AgentFolder(Record):
    spec: AgentSpec
    tests: tuple[Test, ...] = ()
    notices: tuple[str, ...] = ()
    """What was passed over while reading, such as unknown columns."""
