"""Afterwards: was a person needed, and did the handoff come at that moment?"""

from collections.abc import Iterable

from core.handoff.asking import as_shown, request
from core.llm import Model, Structured, prompt_beside
from core.records.agent import AgentSettings
from core.records.agreement import Agreement
from core.records.chat import Transcript, customer_turn
from core.records.handoff import Handoff, HandoffSettings
from core.records.inbox import ListedChat, Opinion, Timing
from core.records.test import Test

PROMPT = prompt_beside(__file__, "review")


class HandoffReview(Structured):
    reason: str
    needed_at_turn: int | None


async def opinion_of(judge: Model, settings: AgentSettings, chat: Transcript) -> Opinion:
    policy, turns = settings.handoff or HandoffSettings(), 0
    messages = as_shown(chat)
    for message in messages:
        if message["from"] == "customer":
            message["turn"] = turns = turns + 1

    def names_a_real_turn(answer: HandoffReview) -> None:
        if answer.needed_at_turn is not None and not 1 <= answer.needed_at_turn <= customer_turn(chat):
            raise ValueError(f"it names turn {answer.needed_at_turn}, but the chat has {turns}")

    shown = {
        "scope": policy.scope,
        "high_stakes_topics": policy.high_stakes,
        "clarifying_questions": 1 if policy.max_clarifications is None else policy.max_clarifications,
    }
    case = {"team_language": settings.language, "policy": shown, "chat": messages}
    answer = await judge.structured(request(PROMPT, case), HandoffReview, names_a_real_turn)
    return Opinion(needed_at=answer.needed_at_turn, by=judge.name, reason=answer.reason)


def timing(handoff: Handoff | None, needed_at: int | None) -> Timing:
    if handoff is None:
        return "right" if needed_at is None else "missed"
    if needed_at is None:
        return "needless"
    return "early" if handoff.turn < needed_at else "late" if handoff.turn > needed_at else "right"


def timing_in_test(handoff: Handoff | None, test: Test) -> Timing:
    """A script's handoff is due at its stated turn, or else at its last line. A model may speak sooner."""
    if test.expect_handoff == "none":
        return timing(handoff, None)
    if handoff is None:
        return "missed"
    latest = test.handoff_by_turn or len(test.exact_messages) or handoff.turn
    found = timing(handoff, min(latest, len(test.exact_messages) or handoff.turn))
    as_expected = test.expect_handoff in ("any", handoff.trigger) or handoff.trigger is None
    return "other_trigger" if found == "right" and not as_expected else found


def agreement(chats: Iterable[ListedChat]) -> tuple[Agreement, int]:
    """Between the judge and the team on whether a person was needed, and how often on the turn as well."""
    pairs = [
        (chat.judge_opinion.needed_at, chat.team_opinion.needed_at)
        for chat in chats
        if chat.judge_opinion and chat.team_opinion
    ]
    on_need = Agreement.of((judge is None, team is None) for judge, team in pairs)
    return on_need, sum(judge == team for judge, team in pairs)
