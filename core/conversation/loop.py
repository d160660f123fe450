"""The conversation loop."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from core.records.chat import Message, Transcript
from core.records.errors import Undecided
from core.records.outcome import Ending
from core.records.unfinished import UnfinishedReply


@dataclass(frozen=True)
class Turn:
    text: str
    """Empty when the customer leaves without another word."""
    ending: Ending | None = None


class Customer(Protocol):
    async def speak(self, transcript: Transcript) -> Turn: ...


class Agent(Protocol):
    """One is made for each chat, so whatever it remembers stays in that chat."""

    async def reply(self, transcript: Transcript) -> Message: ...


@dataclass(frozen=True)
class Chat:
    transcript: tuple[Message, ...]
    ending: Ending
    cause: str = ""
    """What cut it short."""


async def converse(customer: Customer, agent: Agent, most_replies: int, on_reply: Callable[[], None]) -> Chat:
    transcript: list[Message] = []
    try:
        for _ in range(most_replies):
            turn = await customer.speak(transcript)
            # A last message, such as "Yes, go ahead", still gets its answer.
            if turn.text:
                transcript.append(Message(role="customer", text=turn.text))
                started = time.monotonic()
                reply = await agent.reply(transcript)
                transcript.append(reply.but(seconds=round(time.monotonic() - started, 3)))
                on_reply()
                if reply.handoff:
                    return Chat(tuple(transcript), "handoff")
            if turn.ending:
                return Chat(tuple(transcript), turn.ending)
    except UnfinishedReply as error:
        return Chat((*transcript, error.so_far), "cut_short", str(error))
    except Undecided as error:
        return Chat(tuple(transcript), "cut_short", str(error))
    return Chat(tuple(transcript), "max_turns")
