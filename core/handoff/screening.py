"""The light model calls: one before the agent replies, and one on its draft."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import create_model

from core.handoff.asking import as_shown, request
from core.llm import Model, Structured, prompt_beside
from core.records.base import Json
from core.records.chat import Transcript
from core.records.handoff import HandoffSettings, Trigger

# The text has an opening, then a paragraph for each trigger, headed by its name.
_PARAGRAPHS = prompt_beside(__file__, "screening").split("\n\n")
_OPENING = "\n\n".join(_PARAGRAPHS[:2])
_ABOUT = dict(paragraph.split("\n", 1) for paragraph in _PARAGRAPHS[2:])
DRAFT_PROMPT = prompt_beside(__file__, "draft")

# When several are true, the first one here is the trigger.
_FIELDS: dict[Trigger, str] = {
    "requested": "asks_for_person",
    "high_stakes": "high_stakes",
    "dissatisfaction": "dissatisfied",
    "ambiguity": "unclear",
    "out_of_scope": "out_of_scope",
}
_RECENT_MESSAGES = 12
_EXAMPLES_SHOWN = 20


@dataclass(frozen=True)
class Finding:
    trigger: Trigger
    reason: str


class DraftCheck(Structured):
    reason: str
    high_stakes: bool


@cache
def _answer_shape(triggers: tuple[Trigger, ...]) -> type[Structured]:
    """Only the open questions have a field, so a model cannot fire a trigger that is off or not yet due."""
    fields: dict[str, Any] = {"reason": str, **{_FIELDS[trigger]: bool for trigger in triggers}}
    if "ambiguity" in triggers:
        fields["tries"] = int
    return create_model("Screening", __base__=Structured, **fields)


@dataclass(frozen=True)
class Screener:
    model: Model
    settings: HandoffSettings
    language: str

    async def message(self, chat: Transcript, questions: Sequence[Trigger]) -> Finding | None:
        asked = tuple(trigger for trigger in _FIELDS if trigger in questions or trigger == "requested")
        prompt = "\n".join([_OPENING, *(_ABOUT[trigger] for trigger in asked[1:])])
        *earlier, latest = as_shown(chat[-_RECENT_MESSAGES:])
        case = {**self._settings_for(asked), "earlier_messages": earlier, "latest_message": latest["text"]}
        answer = (await self.model.structured(request(prompt, case), _answer_shape(asked))).model_dump()
        if "ambiguity" in asked and answer["tries"] < (self.settings.max_clarifications or 0):
            answer["unclear"] = False
        return next((Finding(trigger, answer["reason"]) for trigger in asked if answer[_FIELDS[trigger]]), None)

    async def draft(self, chat: Transcript, draft: str) -> Finding | None:
        recent = as_shown(chat[-_RECENT_MESSAGES:])
        case = {**self._settings_for(["high_stakes"]), "messages": recent, "draft": draft}
        answer = await self.model.structured(request(DRAFT_PROMPT, case), DraftCheck)
        return Finding("high_stakes", answer.reason) if answer.high_stakes else None

    def _settings_for(self, asked: Sequence[Trigger]) -> Json:
        shown: Json = {"team_language": self.language}
        if "high_stakes" in asked:
            shown["high_stakes_topics"] = self.settings.high_stakes
        if "out_of_scope" in asked:
            examples = self.settings.scope_examples
            # Spread over the list, which is often sorted by subject.
            step = max(1, -(-len(examples) // _EXAMPLES_SHOWN))
            shown["scope"] = self.settings.scope or "Requests on the same subjects as the examples."
            shown["scope_examples"] = examples[::step]
        return shown
