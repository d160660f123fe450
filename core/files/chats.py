"""Real chats from a file: one chat an item with its `messages`, or a table with one message a row."""

from datetime import datetime

from pydantic import Field

from core.files.cells import name_key
from core.files.messages import read_messages
from core.files.pasted import read_pasted_chat
from core.files.problems import Problems, refusal
from core.files.speakers import role_of
from core.files.table import TABLE_TYPES, Row, Table, read_table
from core.files.times import read_times
from core.files.upload import Upload
from core.files.yaml_text import as_json
from core.records.base import Json, Record, Text
from core.records.chat import Message
from core.records.errors import Invalid
from core.records.text import shorten

CHAT_TYPES = (*TABLE_TYPES, "txt")

_COLUMNS = {
    "messages": ("turns", "conversation", "transcript"),
    "chat_id": ("chat", "conversation id", "session id", "session", "thread id", "ticket id", "ticket"),
    "role": ("speaker", "author", "author type", "sender", "sender type", "from", "who", "auteur"),
    "text": ("message", "content", "body", "texte", "contenu"),
    "customer_id": ("customer", "user id", "visitor id", "contact id", "client", "id client"),
    "time": ("timestamp", "date", "created at", "sent at", "started at", "at", "heure", "horodatage"),
    "id": (),
    "handoff": (),
    "assertions": (),
}
_ADVICE = (
    'With one message a row, the headers to use are "chat", "role" and "text". With one chat a row, they are "id" '
    'and "messages". Either may have "customer id", "time" and "handoff".'
)
_NO_HANDOFF = ("no", "non", "false", "0", "none")
_UNSEEN_ROLES = {"system", "developer", "tool", "function", "note", "event", "systeme"}


class RealChat(Record):
    id: Text
    """The file's own, or else the chat's place in it."""
    transcript: tuple[Message, ...]
    place: str = ""
    """As in "Line 3"."""
    customer_id: Text = ""
    at: datetime | None = None
    """When it began, if the file says so."""
    speakers: tuple[str, ...] = ()
    """The labels of a pasted chat, which may be people's names."""
    extras: Json = Field(default_factory=dict)
    """Every key of the chat's item except its messages."""


def read_chats(upload: Upload) -> tuple[RealChat, ...]:
    if upload.suffix == "txt":
        pasted = read_pasted_chat(upload.text())
        return (RealChat(id=upload.stem, transcript=pasted.transcript, speakers=tuple(pasted.speakers)),)
    table = read_table(upload, _COLUMNS, advice=_ADVICE)
    if not table.rows:
        raise Invalid(f"{upload.name} holds no chats.")
    problems = Problems(upload.name)
    times = read_times(table.rows, "time", problems)
    if "messages" in table.columns and "role" not in table.columns:
        chats = []
        for row in table.rows:
            with problems.at(row.place):
                chats.append(_whole_chat(row, times.get(row.number)))
    else:
        chats = _from_message_rows(table, times, problems)
    problems.raise_if_any(table.passed_over)
    if not chats:
        raise refusal(table.passed_over, f"{upload.name} holds no messages.")
    return tuple(chats)


def _whole_chat(row: Row, at: datetime | None) -> RealChat:
    messages = row.values.get("messages")
    is_prose = isinstance(messages, str) and not messages.lstrip().startswith("[{")
    return RealChat(
        id=row["chat_id"] or row["id"] or row.place,
        transcript=read_pasted_chat(row["messages"]).transcript if is_prose else read_messages(messages),
        place=row.place,
        customer_id=row["customer_id"],
        at=at,
        extras={key: as_json(value) for key, value in row.values.items() if key != "messages"},
    )


def _from_message_rows(table: Table, times: dict[int, datetime], problems: Problems) -> list[RealChat]:
    table.require("role", "text")
    key = _chat_column(table)
    rows_by_chat: dict[str, list[Row]] = {}
    chat_id = ""
    for row in table.rows:
        # People write the id on a chat's first row only, or merge its cells.
        chat_id = row[key] or chat_id or row.place
        rows_by_chat.setdefault(chat_id, []).append(row)
    chats = (_from_rows(chat_id, rows, times, problems) for chat_id, rows in rows_by_chat.items())
    return [chat for chat in chats if chat.transcript]


def _chat_column(table: Table) -> str:
    for column in ("chat_id", "messages"):
        if column in table.columns:
            return column
    # An id that never repeats is the message's, not the chat's.
    return "id" if len({row["id"] for row in table.rows}) < len(table.rows) else "chat_id"


def _from_rows(chat_id: str, rows: list[Row], times: dict[int, datetime], problems: Problems) -> RealChat:
    known = [times[row.number] for row in rows if row.number in times]
    if len(known) == len(rows):
        rows = sorted(rows, key=lambda row: times[row.number])
    messages: list[Message] = []
    for row in rows:
        if role := role_of(row["role"]):
            messages += [Message(role=role, text=row["text"])] if row["text"] else []
        elif name_key(row["role"]) not in _UNSEEN_ROLES:
            problems.add(f"{row.place}, role", f'This must be customer or agent, not "{shorten(row["role"], 40)}".')
    # A "user id" column may hold each writer's id, and an agent's is the same in every chat.
    customer_first = sorted(rows, key=lambda row: role_of(row["role"]) != "customer")
    reports = [row["handoff"] for row in rows if row["handoff"]]
    return RealChat(
        id=chat_id,
        transcript=tuple(messages),
        place=rows[0].place,
        customer_id=next((row["customer_id"] for row in customer_first if row["customer_id"]), ""),
        at=min(known, default=None),
        extras={"handoff": min(reports, key=lambda report: name_key(report) in _NO_HANDOFF)} if reports else {},
    )
