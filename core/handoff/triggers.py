"""When a chat goes to a person. The cheapest evidence is tried first: phrases, examples, then a model."""

from dataclasses import dataclass
from typing import Self

from core.handoff.package import summarised
from core.handoff.phrases import LANGUAGES
from core.handoff.reading import asks_for_person, continues_request, has_subject, rejects_answer
from core.handoff.scope import Likeness, Scope, anchors
from core.handoff.screening import Finding, Screener
from core.handoff.sentences import sentence
from core.llm import Model
from core.llm.embeddings import Embedder
from core.records.base import now
from core.records.chat import Transcript, customer_turn
from core.records.errors import RunStopped, Undecided
from core.records.handoff import TRIGGER_LABELS, Handoff, HandoffSettings, Trigger
from core.records.language import language_code
from core.records.models import HOW_TO_CONNECT
from core.records.text import listed, shorten

_WITHOUT_MODEL: dict[Trigger, str] = {
    "out_of_scope": "Or give several examples of requests that are in scope.",
    "requested": "Or list phrases in the agent's language.",
    "dissatisfaction": "Or list phrases in the agent's language.",
}


def triggers_needing_model(settings: HandoffSettings, language: str) -> list[Trigger]:
    """The configured triggers that neither phrases nor examples can decide."""
    no_list = language_code(language) not in LANGUAGES
    needs: dict[Trigger, bool] = {
        "out_of_scope": settings.has_scope and not anchors(settings),
        "high_stakes": bool(settings.high_stakes),
        "ambiguity": settings.max_clarifications is not None,
        "dissatisfaction": settings.dissatisfaction and no_list and not settings.dissatisfaction_phrases,
        "requested": no_list and not settings.request_phrases,
    }
    return [trigger for trigger, needed in needs.items() if needed]


@dataclass(frozen=True)
class Triggers:
    """Keeps nothing of any chat, so one serves them all."""

    settings: HandoffSettings
    language: str
    scope: Scope | None = None
    model: Model | None = None

    @classmethod
    async def prepare(cls, settings: HandoffSettings, language: str, embedder: Embedder, *, has_model: bool) -> Self:
        examples = anchors(settings)
        try:
            return cls(settings, language, await Scope.learn(examples, embedder) if examples else None)
        except RunStopped:
            # Beside a model, the examples only save calls.
            if has_model:
                return cls(settings, language)
            raise

    def using(self, model: Model | None) -> "Triggers":
        """Ready to decide. Raises Undecided rather than leave a configured trigger unchecked."""
        if model is None and self.unchecked_without_model:
            raise Undecided(self.unchecked_without_model)
        return Triggers(self.settings, self.language, self.scope, model)

    @property
    def unchecked_without_model(self) -> str:
        """Which triggers need a model, and what to do about it; empty if none does."""
        if not (lacking := triggers_needing_model(self.settings, self.language)):
            return ""
        names = listed([f'"{TRIGGER_LABELS[trigger]}"' for trigger in lacking])
        hints = dict.fromkeys(_WITHOUT_MODEL[trigger] for trigger in lacking if trigger in _WITHOUT_MODEL)
        return " ".join([f"Handing off on {names} needs a model.", HOW_TO_CONNECT, *hints])

    @property
    def message(self) -> str:
        """What the customer is told."""
        return self.settings.message or sentence("handing_over", self.language)

    async def on_message(self, chat: Transcript) -> Finding | None:
        """Before the agent replies to the chat's last message. At most one model call."""
        text, turn = chat[-1].text, customer_turn(chat)
        if asks_for_person(text, self.settings):
            return Finding("requested", f'The customer asked for a person: "{shorten(text, 200)}"')
        questions = self._questions(turn)
        if "dissatisfaction" in questions and rejects_answer(text, self.settings):
            return Finding("dissatisfaction", f'The customer rejected the answer: "{shorten(text, 200)}"')
        likeness = await self._likeness(chat)
        if not likeness.clear:
            questions.append("out_of_scope")
        if self.model is not None and questions:
            found = await Screener(self.model, self.settings, self.language).message(chat, questions)
            if found or not likeness.clear:
                return found
        if likeness.in_scope:
            return None
        return Finding("out_of_scope", "The request is unlike any of the examples of what is in scope.")

    async def on_draft(self, chat: Transcript, draft: str) -> Finding | None:
        """Before the agent's reply is delivered."""
        if self.model is None or not (self.settings.high_stakes and draft):
            return None
        return await Screener(self.model, self.settings, self.language).draft(chat, draft)

    async def package(self, finding: Finding, chat: Transcript, withheld: str = "") -> Handoff:
        handoff = Handoff(
            trigger=finding.trigger, turn=customer_turn(chat), reason=finding.reason, at=now(), withheld=withheld
        )
        return await summarised(handoff, chat, self.language, self.model)

    def most_calls(self, chat: Transcript) -> int:
        """What checking this whole chat would ask of a model, if nothing fired."""
        turns = customer_turn(chat)
        before_replies = sum(self.settings.has_scope or bool(self._questions(turn + 1)) for turn in range(turns))
        return before_replies + (len(chat) - turns if self.settings.high_stakes else 0)

    def _questions(self, turn: int) -> list[Trigger]:
        """The triggers, scope apart, that are on and due at this turn."""
        allowed = self.settings.max_clarifications
        due: dict[Trigger, bool] = {
            "requested": language_code(self.language) not in LANGUAGES,
            "high_stakes": bool(self.settings.high_stakes),
            "dissatisfaction": self.settings.dissatisfaction and turn > 1,
            "ambiguity": allowed is not None and turn > max(allowed, 1),
        }
        return [trigger for trigger, is_due in due.items() if is_due]

    async def _likeness(self, chat: Transcript) -> Likeness:
        if not self.settings.has_scope or not has_subject(chat[-1].text):
            return Likeness(in_scope=True, clear=True)
        if self.scope is None:
            return Likeness(in_scope=True, clear=False)
        likeness = await self.scope.place(chat[-1].text)
        # "The blue one" and "that's wrong" are like no example, yet start no new request.
        if not likeness.in_scope and (continues_request(chat) or rejects_answer(chat[-1].text, self.settings)):
            return Likeness(in_scope=True, clear=False)
        return likeness
