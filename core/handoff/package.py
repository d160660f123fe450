"""What the person taking over gets: a one-sentence summary and a priority."""

from contextlib import suppress

from core.handoff.asking import as_shown, request
from core.handoff.phrases import built_in
from core.handoff.reading import asks_for_person, has_subject, is_request, rejects_answer, said_by_customer
from core.handoff.sentences import sentence
from core.llm import Model, Structured, prompt_beside
from core.records.chat import Transcript
from core.records.errors import Undecided
from core.records.handoff import BY_RULES, Handoff, HandoffSettings
from core.records.text import shorten

PROMPT = prompt_beside(__file__, "summary")
_LONGEST_SUMMARY = 300
_MOST_MESSAGES = 100


class HandoffSummary(Structured):
    summary: str
    urgent: bool


async def summarised(handoff: Handoff, chat: Transcript, language: str, model: Model | None) -> Handoff:
    # The handoff is already decided: it must not be lost for want of a summary.
    with suppress(Undecided):
        if model is not None:
            case = {"team_language": language, "chat": as_shown(chat[-_MOST_MESSAGES:])}
            answer = await model.structured(request(PROMPT, case), HandoffSummary, _says_something)
            summary, priority = shorten(answer.summary, _LONGEST_SUMMARY), "urgent" if answer.urgent else "standard"
            return handoff.but(summary=summary, priority=priority, summary_by=model.name)
    return summarised_by_rules(handoff, chat, language)


def summarised_by_rules(handoff: Handoff, chat: Transcript, language: str) -> Handoff:
    """Rules cannot sum up, so they quote the customer's request and say so."""
    said = said_by_customer(chat)
    wish = _wish(said)
    return handoff.but(
        summary=sentence("quote", language).format(shorten(wish, 200)) if wish else sentence("no_request", language),
        priority="urgent" if any(map(built_in("urgent").found_in, said)) else "standard",
        summary_by=BY_RULES,
    )


def _wish(said: list[str]) -> str:
    """The last request that is not about the chat itself."""
    plain = HandoffSettings()
    telling = [text for text in said if has_subject(text)]
    needs = [text for text in telling if not (asks_for_person(text, plain) or rejects_answer(text, plain))]
    requests = [text for text in needs if is_request(text) and not built_in("follow_up").found_in(text)]
    return next(iter(requests[-1:] + needs[:1] + telling[-1:]), "")


def _says_something(answer: HandoffSummary) -> None:
    if not answer.summary.strip():
        raise ValueError("the summary was empty")
