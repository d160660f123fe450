"""Texts as vectors, cached by content."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from core.llm.client import ModelClient


class EmbeddingCache(Protocol):
    """Blocking: call it off the event loop."""

    def get(self, keys: Sequence[str]) -> Mapping[str, bytes]: ...

    def put(self, vectors: Mapping[str, bytes]) -> None: ...


@dataclass(frozen=True)
class Embedders:
    client: ModelClient | None = None
    cache: EmbeddingCache | None = None
