"""A reply that broke off after the agent had already acted."""

from core.records.chat import Message
from core.records.errors import Undecided


class UnfinishedReply(Undecided):
    """`so_far` belongs in the transcript: a forbidden call counts even if no reply followed it."""

    def __init__(self, cause: str, so_far: Message) -> None:
        super().__init__(cause)
        self.so_far = so_far
