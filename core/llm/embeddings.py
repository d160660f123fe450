"""Texts as vectors, cached by content."""

import asyncio
import struct
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Protocol, TypeAlias

from core.llm.client import ModelClient
from core.llm.local_embeddings import ENGLISH, MULTILINGUAL
from core.records.base import digest
from core.records.errors import RunStopped, Undecided
from core.records.language import language_code
from core.records.models import HOW_TO_CONNECT

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Vectors: TypeAlias = "NDArray[np.float32]"

# Small enough for any provider, and for a cancelled run to stop soon with its vectors kept.
_BATCH = 32


class EmbeddingCache(Protocol):
    """Blocking: call it off the event loop."""

    def get(self, keys: Sequence[str]) -> Mapping[str, bytes]: ...

    def put(self, vectors: Mapping[str, bytes]) -> None: ...


@dataclass(frozen=True)
class Embedder:
    name: str
    """Vectors can be compared only if they come from embedders of one name."""
    encode: Callable[[Sequence[str]], Awaitable[list[bytes]]]
    cache: EmbeddingCache | None = None

    async def embed(self, texts: Sequence[str], *, keep: bool = True) -> Vectors:
        """One row of length 1 for each text. `keep=False` is for a question or two, and leaves the cache alone."""
        if not keep:
            return _unit_rows(await self.encode(texts))
        keys, vectors = await asyncio.to_thread(self._look_up, texts)
        missing = list({key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}.items())
        for start in range(0, len(missing), _BATCH):
            batch = dict(missing[start : start + _BATCH])
            fresh = dict(zip(batch, await self.encode(list(batch.values())), strict=True))
            if self.cache is not None:
                await asyncio.to_thread(self.cache.put, fresh)
            vectors |= fresh
        return await asyncio.to_thread(_unit_rows, [vectors[key] for key in keys])

    def _look_up(self, texts: Sequence[str]) -> tuple[list[str], dict[str, bytes]]:
        keys = [digest([self.name, text]) for text in texts]
        return keys, dict(self.cache.get(keys)) if self.cache is not None and keys else {}


@dataclass(frozen=True)
class Embedders:
    client: ModelClient | None = None
    cache: EmbeddingCache | None = None

    def local(self, language: str) -> Embedder:
        """Downloaded and loaded at its first use, which raises RunStopped if that fails."""
        encoder = ENGLISH if language_code(language) == "en" else MULTILINGUAL
        return Embedder(encoder.repository, encoder, self.cache)

    def endpoint(self, model: str) -> Embedder:
        if self.client is None:
            raise RunStopped(f'The embedding model "{model}" needs a model service. {HOW_TO_CONNECT}')
        if self.client.endpoint.only_model:
            raise RunStopped(
                f'The built-in local model cannot stand in for the embedding model "{model}". '
                "Clear the agent's embedding model to use the built-in one."
            )
        name = f"{model} at {self.client.endpoint.identity}"
        return Embedder(name, partial(_ask, self.client, model), self.cache)


async def _ask(client: ModelClient, model: str, texts: Sequence[str]) -> list[bytes]:
    # Providers refuse an empty text.
    body = {"model": model, "input": [text or " " for text in texts]}
    answer = await client.post("/embeddings", body, "embedding")
    try:
        rows = [row["embedding"] for row in sorted(answer["data"], key=lambda row: row.get("index", 0))]
        vectors = [struct.pack(f"<{len(rows[0])}f", *row) for row in rows]
    except (LookupError, TypeError, AttributeError, OverflowError, struct.error):
        vectors = []
    if len(vectors) != len(texts) or not all(vectors):
        raise Undecided(f'The embedding model "{model}" sent something other than embeddings.')
    return vectors


def _unit_rows(vectors: list[bytes]) -> Vectors:
    import numpy as np

    if not vectors:
        return np.zeros((0, 0), np.float32)
    rows = np.frombuffer(b"".join(vectors), "<f4").reshape(len(vectors), -1)
    unit: Vectors = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12)
    return unit
