"""Finding the passages that answer a question."""

from core.knowledge.index import Index, build_index

__all__ = ["Index", "build_index"]
