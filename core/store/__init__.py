"""All SQL lives here: `Database`, and a module of queries for each kind of thing."""

from core.store.database import Database

__all__ = ["Database"]
