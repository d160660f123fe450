"""The inbox of handoffs, and the notes that go back to the agent. Nothing here is called by a test's run."""

from core.records.base import digest, now
from core.records.chat import Transcript, customer_turn, handoff_in
from core.records.errors import Conflict, Invalid
from core.records.inbox import LONGEST_NOTE, ListedChat, Note, SavedChat
from core.records.text import clean, shorten
from core.store import Database, agents, inbox
from core.workspace.access import Actor, needs

_KEPT_ON_UPDATE = ("started_at", "resolved_by", "resolved_at", "judge_opinion", "team_opinion")


@needs("viewer")
def waiting(actor: Actor, agent_id: str, *, resolved: bool = False, most: int = 100, skip: int = 0) -> list[ListedChat]:
    return inbox.handoffs(actor.db, agent_id, resolved, most, skip)


@needs("viewer")
def count(actor: Actor, agent_id: str, *, resolved: bool = False) -> int:
    return inbox.count_handoffs(actor.db, agent_id, resolved)


@needs("viewer")
def chat(actor: Actor, chat_id: str) -> tuple[SavedChat, Note | None]:
    return inbox.get(actor.db, chat_id), inbox.note_on(actor.db, chat_id)


@needs("editor")
def record_playground_chat(
    actor: Actor, agent_id: str, chat_id: str, transcript: Transcript, customer_id: str = ""
) -> None:
    """Call it after each reply, with one `chat_id` for the whole chat."""
    details = {"agent_id": agent_id, "source": "playground", "customer_id": customer_id, "started_at": now()}
    saved = as_saved(digest([agent_id, "playground", chat_id]), transcript, details)
    keep(actor.db, agent_id, [saved.but(handoff=handoff_in(transcript))])


@needs("editor")
def resolve(actor: Actor, chat_id: str, text: str, replacing: Note | None = None) -> None:
    """`replacing` is the note that the form was opened with."""
    with actor.db.transaction():
        saved, existing = chat(actor, chat_id)
        if saved.handoff is None:
            raise Invalid("This chat was not handed off.")
        if existing != replacing:
            cause = f"{existing.author} wrote one" if existing else "someone erased it"
            raise Conflict(f"Your note was not saved, because {cause} meanwhile.")
        whose = {"chat_id": chat_id, "agent_id": saved.agent_id, "customer_id": saved.customer_id}
        note = Note.parse({**whose, "text": text, "author": actor.person.name, "written_at": now()})
        inbox.put_note(actor.db, note)
        inbox.set_resolved(actor.db, chat_id, note.author, note.written_at)
        actor.log("resolved a handoff")


@needs("editor")
def delete_chat(actor: Actor, chat_id: str) -> None:
    inbox.delete(actor.db, chat_id)
    actor.log("deleted a saved chat")


@needs("viewer")
def notes(actor: Actor, agent_id: str) -> list[Note]:
    return inbox.notes(actor.db, agent_id)


@needs("viewer")
def note_for(actor: Actor, agent_id: str, customer_id: str) -> str:
    """What the agent is told in this customer's next chat: their notes, newest first, as many as fit."""
    told = ""
    for note in inbox.notes(actor.db, agent_id, clean(customer_id).strip()):
        more = f"{told}\nEarlier: {note.text}" if told else note.text
        if len(more) > LONGEST_NOTE:
            break
        told = more
    return told


@needs("editor")
def erase_notes(actor: Actor, agent_id: str, customer_id: str) -> None:
    inbox.erase_notes(actor.db, agent_id, clean(customer_id).strip())
    actor.log("erased a customer's notes")


def as_saved(chat_id: str, transcript: Transcript, details: dict[str, object]) -> SavedChat:
    if not (turns := customer_turn(transcript)):
        raise Invalid("This chat has no message from the customer.")
    opening = shorten(next(message.text for message in transcript if message.role == "customer"), 200)
    return SavedChat.parse({"id": chat_id, "transcript": transcript, "turns": turns, "opening": opening, **details})


def keep(db: Database, agent_id: str, chats: list[SavedChat], *, decided: bool = True) -> tuple[list[SavedChat], int]:
    """A chat that is sent again replaces itself, and keeps what people did with it.

    `decided` is whether they were put through the triggers. Returns them as stored, and how many are new.
    """
    with db.transaction():
        agents.get(db, agent_id)
        known = inbox.listed(db, [each.id for each in chats])
        stored = [_updated(known[each.id], each, decided) if each.id in known else each for each in chats]
        inbox.put(db, stored)
    return stored, len(chats) - len(known)


def _updated(old: ListedChat, new: SavedChat, decided: bool) -> SavedChat:
    kept = {field: getattr(old, field) for field in _KEPT_ON_UPDATE}
    # Only a report of a handoff replaces one that really happened, or that someone has dealt with.
    stands = not old.replayed or old.resolved_at or new.unchecked or (new.replayed and not decided)
    if old.handoff and stands and (new.replayed or not new.handoff):
        kept |= {"handoff": old.handoff, "replayed": old.replayed, "unchecked": ""}
    return new.but(**kept, customer_id=new.customer_id or old.customer_id)
