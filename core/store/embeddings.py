"""The embedding cache."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.store.database import AMONG, Database, among


@dataclass(frozen=True)
class StoredEmbeddings:
    db: Database

    def get(self, keys: Sequence[str]) -> Mapping[str, bytes]:
        rows = self.db.rows(f"SELECT key, vector FROM embeddings WHERE key IN {AMONG}", among(keys))
        return {row["key"]: row["vector"] for row in rows}

    def put(self, vectors: Mapping[str, bytes]) -> None:
        self.db.execute("INSERT INTO embeddings SELECT unnest(?), unnest(?)", list(vectors), list(vectors.values()))
