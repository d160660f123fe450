"""Saved chats, and the notes on how their handoffs were resolved."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from core.records.errors import NotFound
from core.records.inbox import ChatSource, DayCount, ListedChat, Note, Opinion, SavedChat
from core.store.database import AMONG, Database, among

_LISTED = "SELECT * EXCLUDE (transcript) FROM saved_chats"
_IN_INBOX = "agent_id = ? AND handoff IS NOT NULL AND (resolved_at IS NOT NULL) = ?"
_UNCHECKED = "FROM saved_chats WHERE agent_id = ? AND unchecked != ''"
_REPLAYED = "FROM saved_chats WHERE agent_id = ? AND replayed AND resolved_at IS NULL"


def put(db: Database, chats: Sequence[SavedChat]) -> None:
    with db.transaction():
        db.execute(f"DELETE FROM saved_chats WHERE id IN {AMONG}", among([chat.id for chat in chats]))
        db.insert("saved_chats", chats)


def get(db: Database, chat_id: str) -> SavedChat:
    if chat := db.record(SavedChat, "SELECT * FROM saved_chats WHERE id = ?", chat_id):
        return chat
    raise NotFound("There is no such chat. It may have been deleted.")


def listed(db: Database, ids: Sequence[str]) -> dict[str, ListedChat]:
    return {chat.id: chat for chat in db.records(ListedChat, f"{_LISTED} WHERE id IN {AMONG}", among(ids))}


def handoffs(db: Database, agent_id: str, resolved: bool, most: int, skip: int) -> list[ListedChat]:
    """Open ones come urgent first, then longest waiting; resolved ones, latest first."""
    order = "resolved_at DESC, (handoff ->> 'priority') != 'urgent', (handoff ->> 'at')::TIMESTAMP, id"
    sql = f"{_LISTED} WHERE {_IN_INBOX} ORDER BY {order} LIMIT ? OFFSET ?"
    return db.records(ListedChat, sql, agent_id, resolved, most, skip)


def count_chats(db: Database, agent_id: str) -> int:
    return int(db.value("SELECT count(*) FROM saved_chats WHERE agent_id = ?", agent_id))


def count_handoffs(db: Database, agent_id: str, resolved: bool) -> int:
    return int(db.value(f"SELECT count(*) FROM saved_chats WHERE {_IN_INBOX}", agent_id, resolved))


def count_unchecked(db: Database, agent_id: str) -> tuple[int, str]:
    """With the commonest cause."""
    [row] = db.rows(f"SELECT count(*) AS chats, mode(unchecked) AS cause {_UNCHECKED}", agent_id)
    return row["chats"], row["cause"] or ""


def unchecked(db: Database, agent_id: str, most: int) -> list[SavedChat]:
    return db.records(SavedChat, f"SELECT * {_UNCHECKED} ORDER BY started_at DESC, id LIMIT ?", agent_id, most)


def count_replayed(db: Database, agent_id: str) -> int:
    return int(db.value(f"SELECT count(*) {_REPLAYED}", agent_id))


def replayed(db: Database, agent_id: str, most: int) -> list[SavedChat]:
    """Those that the triggers decide: they report nothing themselves, and nobody has resolved them."""
    return db.records(SavedChat, f"SELECT * {_REPLAYED} ORDER BY started_at DESC, id LIMIT ?", agent_id, most)


def latest(db: Database, agent_id: str, most: int) -> list[SavedChat]:
    sql = "SELECT * FROM saved_chats WHERE agent_id = ? ORDER BY started_at DESC, id LIMIT ?"
    return db.records(SavedChat, sql, agent_id, most)


def by_day(db: Database, agent_id: str, sources: Sequence[ChatSource]) -> list[DayCount]:
    sql = f"""SELECT date_trunc('day', started_at)::TIMESTAMP AS day, count(*) AS chats,
                     CASE WHEN unchecked != '' THEN 'unchecked' WHEN handoff IS NULL THEN 'none'
                          ELSE coalesce(handoff ->> 'trigger', 'unknown') END AS "trigger"
              FROM saved_chats WHERE agent_id = ? AND source IN {AMONG}
              GROUP BY ALL ORDER BY ALL"""
    return db.records(DayCount, sql, agent_id, among(sources))


def sample_to_review(db: Database, agent_id: str, most: int) -> list[SavedChat]:
    """At random, and as far as possible half with a handoff: they are rare, and half of what can go wrong."""
    sql = """SELECT * FROM saved_chats WHERE id IN (
               SELECT id FROM saved_chats
               WHERE agent_id = ? AND unchecked = '' AND judge_opinion IS NULL AND team_opinion IS NULL
               ORDER BY row_number() OVER (PARTITION BY handoff IS NULL ORDER BY md5(id)), id LIMIT ?)"""
    return db.records(SavedChat, sql, agent_id, most)


def reviewed(db: Database, agent_id: str) -> list[ListedChat]:
    has_opinion = "judge_opinion IS NOT NULL OR team_opinion IS NOT NULL"
    return db.records(ListedChat, f"{_LISTED} WHERE agent_id = ? AND ({has_opinion}) ORDER BY id", agent_id)


def set_opinion(db: Database, chat_id: str, whose: Literal["judge", "team"], opinion: Opinion) -> None:
    db.execute(f"UPDATE saved_chats SET {whose}_opinion = ? WHERE id = ?", opinion.model_dump_json(), chat_id)


def set_resolved(db: Database, chat_id: str, by: str, at: datetime | None) -> None:
    db.execute("UPDATE saved_chats SET resolved_by = ?, resolved_at = ? WHERE id = ?", by, at, chat_id)


def delete(db: Database, chat_id: str) -> None:
    with db.transaction():
        db.execute("DELETE FROM saved_chats WHERE id = ?", chat_id)
        db.execute("DELETE FROM customer_notes WHERE chat_id = ?", chat_id)


def delete_all(db: Database, agent_id: str) -> None:
    with db.transaction():
        db.execute("DELETE FROM saved_chats WHERE agent_id = ?", agent_id)
        db.execute("DELETE FROM customer_notes WHERE agent_id = ?", agent_id)


def put_note(db: Database, note: Note) -> None:
    with db.transaction():
        db.execute("DELETE FROM customer_notes WHERE chat_id = ?", note.chat_id)
        db.insert("customer_notes", [note])


def note_on(db: Database, chat_id: str) -> Note | None:
    return db.record(Note, "SELECT * FROM customer_notes WHERE chat_id = ?", chat_id)


def notes(db: Database, agent_id: str, customer_id: str | None = None) -> list[Note]:
    """Newest first. Those on chats with no customer id are left out."""
    sql = """SELECT * FROM customer_notes
             WHERE agent_id = ? AND customer_id != '' AND customer_id = coalesce(?, customer_id)
             ORDER BY written_at DESC"""
    return db.records(Note, sql, agent_id, customer_id)


def erase_notes(db: Database, agent_id: str, customer_id: str) -> None:
    db.execute("DELETE FROM customer_notes WHERE agent_id = ? AND customer_id = ?", agent_id, customer_id)
