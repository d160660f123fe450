"""Proposed tests that wait for a person."""

from collections.abc import Sequence

from core.records.draft import Draft
from core.store.database import AMONG, Database, among


def waiting(db: Database, agent_id: str) -> list[Draft]:
    return db.records(Draft, "SELECT * EXCLUDE (agent_id) FROM drafts WHERE agent_id = ? ORDER BY id", agent_id)


def add(db: Database, agent_id: str, drafts: Sequence[Draft]) -> None:
    db.insert("drafts", [{**draft.as_json(), "agent_id": agent_id} for draft in drafts])


def remove(db: Database, agent_id: str, ids: Sequence[str]) -> None:
    db.execute(f"DELETE FROM drafts WHERE agent_id = ? AND id IN {AMONG}", agent_id, among(ids))
