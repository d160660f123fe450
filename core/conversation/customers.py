"""Who writes the customer's messages: a script or a model."""

import json
from dataclasses import dataclass

from core.conversation.loop import Customer, Turn
from core.llm import Model, Models, Structured, prompt_beside
from core.records.base import Json
from core.records.chat import Message, Transcript, customer_turn
from core.records.test import Test

PROMPT = prompt_beside(__file__, "customer")


@dataclass(frozen=True)
class ScriptedCustomer:
    script: tuple[str, ...]

    async def speak(self, transcript: Transcript) -> Turn:
        said = customer_turn(transcript)
        return Turn(self.script[said], "script_done" if said + 1 == len(self.script) else None)


class CustomerTurn(Structured):
    message: str
    done: bool


@dataclass(frozen=True)
class ModelCustomer:
    """It is given the brief alone, so it cannot see the criteria."""

    model: Model
    description: str
    goal: str
    first_message: str

    async def speak(self, transcript: Transcript) -> Turn:
        if self.first_message and not transcript:
            return Turn(self.first_message)

        def says_something(turn: CustomerTurn) -> None:
            if not turn.message.strip() and not (turn.done and transcript):
                raise ValueError("the message was empty")

        brief = {"who_you_are": self.description, "your_goal": self.goal, "chat": list(map(_as_seen, transcript))}
        request = [
            {"role": "system", "content": PROMPT},
            {"role": "user", "content": json.dumps(brief, ensure_ascii=False)},
        ]
        turn = await self.model.structured(request, CustomerTurn, says_something)
        return Turn(turn.message.strip(), "customer_done" if turn.done else None)


def _as_seen(message: Message) -> Json:
    """A customer sees text and cards, never the agent's tool calls or articles."""
    seen: Json = {"from": "you" if message.role == "customer" else "agent", "text": message.text}
    if cards := [call.shown.as_json() for call in message.tools if call.shown]:
        seen["shown_on_screen"] = cards
    return seen


def customer_for(test: Test, models: Models) -> Customer:
    if test.exact_messages:
        return ScriptedCustomer(test.exact_messages)
    return ModelCustomer(models.playing("customer"), test.customer, test.goal, test.first_message)
