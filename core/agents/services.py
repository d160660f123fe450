"""The outside world, as the chats of one run share it."""

from dataclasses import dataclass
from functools import cached_property

from core.llm import ModelClient, Models, Throttle
from core.llm.embeddings import Embedders
from core.llm.retries import Retries
from core.records.journal import Journal
from core.records.models import Connection
from core.sandbox import Web


@dataclass(frozen=True)
class Services:
    connection: Connection
    client: ModelClient | None
    throttle: Throttle
    web: Web
    embedders: Embedders

    @cached_property
    def bot_retries(self) -> Retries:
        """Shared, so that an outside bot that is down ends a run quickly."""
        return Retries(self.throttle)

    def models(self, journal: Journal) -> Models:
        return Models(self.connection, self.client, journal)
