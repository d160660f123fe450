"""People checking verdicts, and what that says about the judge."""

from dataclasses import dataclass
from typing import Literal

from core.records.agreement import Agreement
from core.records.base import digest, now
from core.records.errors import Conflict, Invalid
from core.records.outcome import VERDICT_LABELS, Outcome
from core.records.review import BriefKeeping, JudgeRecord, JudgeUsed, Opinion, Review
from core.records.run import Result
from core.store import results, reviews
from core.workspace import runs
from core.workspace.access import Actor, needs


@dataclass(frozen=True)
class Served:
    result_id: str
    why: Literal["random", "flip", "flaky"]


@needs("editor")
def serve(actor: Actor, agent_id: str) -> Served | None:
    """The next verdict to review: random ones in turn with flips and flaky tests. Asking again changes nothing."""
    db = actor.db
    since = reviews.recent_since(db, agent_id)
    found = reviews.doubtful(db, agent_id, since)
    doubtful = Served(found["id"], "flaky" if found["change"] == "flaky" else "flip") if found else None
    if doubtful and reviews.count(db, agent_id) % 2:
        return doubtful
    with db.transaction():
        drawn = reviews.waiting_draw(db, agent_id, since) or reviews.draw(
            db, agent_id, since, reviews.current_judge(db, agent_id, since)
        )
    return Served(drawn, "random") if drawn else doubtful


@needs("editor")
def give(actor: Actor, result_id: str, opinion: Opinion, seen: Review | None = None) -> Review:
    """It holds for the chat, and so for every run to which that was carried over.

    `seen` is the review that this person was shown as the one that counts.
    """
    with actor.db.transaction():
        result, outcome = runs.result(actor, result_id)
        if refusal := why_not_reviewable(result):
            raise Invalid(refusal)
        review = Review(
            **dict(opinion),
            chat=_chat(result, outcome),
            first_verdict=outcome.verdict,
            reviewer=actor.person.name,
            reviewed_at=now(),
        )
        if (standing := _counting(actor, review.chat)) and standing != seen and review.contradicts(standing):
            raise Conflict(f"Your answer was not saved, because {standing.reviewer} has given a different one.")
        related = reviews.played_with(actor.db, result)
        outcomes = results.outcomes(actor.db, [each.id for each in related])
        copies = [each for each in related if _chat(each, outcomes[each.id]) == review.chat]
        reviews.add(actor.db, review, copies[0], outcome)
        counts = _counting(actor, review.chat) or review
        verdict = counts.verdict or outcome.verdict
        overridden = f"Overridden by {counts.reviewer}" + (f": {counts.note}" if counts.note else ".")
        for copy in copies:
            results.set_verdict(actor.db, copy.id, verdict)
            reviews.set_reason(actor.db, copy.id, overridden if counts.overrides else outcome.reason)
        if verdict != result.verdict:
            actor.log(f'changed a verdict of "{result.test_name}" to {VERDICT_LABELS[verdict]}')
    return review


def why_not_reviewable(result: Result) -> str:
    """Empty if it can be reviewed."""
    if result.verdict == "error":
        return "This chat ended in Error, so it has no verdict to review. Play it again instead."
    if not result.basis:
        return "This is a second opinion. Review the chat in the run that played it."
    if result.purpose != "main":
        return "This chat was played only to see whether a changed verdict holds, and counts in no pass rate."
    return ""


@needs("viewer")
def of_result(actor: Actor, result: Result, outcome: Outcome) -> list[Review]:
    """The one that counts, then the others, newest first."""
    return reviews.of_chat(actor.db, _chat(result, outcome))


@needs("viewer")
def record_of(actor: Actor, agent_id: str, judge: JudgeUsed | None = None) -> JudgeRecord:
    """By default, that of the agent's latest judge."""
    if judge is None:
        judge = reviews.current_judge(actor.db, agent_id, reviews.recent_since(actor.db, agent_id))
    sample = reviews.sample(actor.db, agent_id, judge)
    cases = [(row["first_verdict"] == "pass", row["verdict"] == "pass") for row in sample if row["verdict"]]
    return JudgeRecord(judge=judge.model, agreement=Agreement.of(cases), unsure=len(sample) - len(cases))


@needs("viewer")
def has_verdicts(actor: Actor, agent_id: str) -> bool:
    return bool(reviews.recent_since(actor.db, agent_id))


@needs("viewer")
def judge_of(actor: Actor, run_id: str) -> JudgeUsed | None:
    """None for a run of rule checks only."""
    return reviews.judge_of(actor.db, run_id)


@needs("viewer")
def brief_keeping_in(actor: Actor, run_id: str) -> BriefKeeping:
    return reviews.brief_keeping_in(actor.db, run_id)


@needs("viewer")
def brief_keeping_lately(actor: Actor, agent_id: str) -> BriefKeeping:
    return reviews.brief_keeping_lately(actor.db, agent_id, reviews.recent_since(actor.db, agent_id))


def _counting(actor: Actor, chat: str) -> Review | None:
    return next(iter(reviews.of_chat(actor.db, chat)), None)


def _chat(result: Result, outcome: Outcome) -> str:
    place = [result.carried_from or result.run_id, result.test_id, result.revision, result.purpose, result.repeat]
    return digest([place, [message.text for message in outcome.transcript]])
