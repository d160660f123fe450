"""Whether handoffs come at the right moment, going by tests and by review."""

from core.agents import Services, observable
from core.handoff.review import opinion_of, timing, timing_in_test
from core.records.base import Record
from core.records.chat import handoff_in, stayed_silent_on
from core.records.errors import Conflict, Invalid, Undecided
from core.records.inbox import HandoffRate, ListedChat, Opinion, SavedChat, Timing
from core.records.journal import NoJournal
from core.records.outcome import Outcome
from core.records.run import Result
from core.runs.session import together
from core.store import inbox, results
from core.store import tests as stored_tests
from core.workspace import agents, jobs, runs
from core.workspace.access import Actor, needs
from core.workspace.paying_once import once

SAMPLE = 20


class TimedTest(Record):
    result: Result
    timing: Timing | None
    """None when the chat was cut short, or the bot reports no handoffs."""


class Reviewed(Record):
    chats: int
    errors: tuple[str, ...]


@needs("viewer")
def rate(actor: Actor, agent_id: str, *, playground: bool = False) -> HandoffRate:
    counts = inbox.by_day(actor.db, agent_id, ["playground"] if playground else ["upload", "api"])
    return HandoffRate(counts=tuple(counts))


@needs("viewer")
def latest_test_chats(actor: Actor, agent_id: str) -> list[tuple[Result, Outcome]]:
    """From the latest run of all tests."""
    run = runs.latest_whole(actor, agent_id)
    played = [result for result in results.of_run(actor.db, run.id) if result.purpose == "main"] if run else []
    outcomes = results.outcomes(actor.db, [result.id for result in played])
    return [(result, outcomes[result.id]) for result in played if result.id in outcomes]


@needs("viewer")
def from_tests(actor: Actor, agent_id: str) -> list[TimedTest]:
    if not (played := latest_test_chats(actor, agent_id)):
        return []
    revisions = {result.test_id: result.revision for result, _ in played}
    tests = {saved.id: saved.test for saved in stored_tests.at(actor.db, revisions)}
    reports = observable(agents.spec(actor, agent_id, played[0][0].version).settings).reports_handoff
    return [
        TimedTest(
            result=result,
            timing=timing_in_test(handoff_in(outcome.transcript), test)
            if reports and outcome.ending != "cut_short" and not stayed_silent_on("handoff", outcome.transcript)
            else None,
        )
        for result, outcome in played
        if (test := tests[result.test_id]).expect_handoff
    ]


@needs("viewer")
def from_review(actor: Actor, agent_id: str) -> list[tuple[ListedChat, Timing]]:
    """The team's opinion counts where there is one, and otherwise the judge's."""
    return [
        (chat, timing(chat.handoff, opinion.needed_at))
        for chat in inbox.reviewed(actor.db, agent_id)
        if not chat.unchecked and (opinion := chat.team_opinion or chat.judge_opinion)
    ]


@needs("editor")
def next_to_review(actor: Actor, agent_id: str) -> str | None:
    """The id of a chat that no person has reviewed: one that the judge has, if any is left."""
    judged = [chat.id for chat in inbox.reviewed(actor.db, agent_id) if chat.team_opinion is None]
    return next(iter(judged or [chat.id for chat in inbox.sample_to_review(actor.db, agent_id, 1)]), None)


@needs("editor")
def sample_size(actor: Actor, agent_id: str) -> int:
    return len(inbox.sample_to_review(actor.db, agent_id, SAMPLE))


@needs("editor")
def have_judge_review(actor: Actor, agent_id: str) -> Reviewed:
    """One call for each chat of a fresh sample."""
    return once(actor.workspace, ("review a sample", agent_id), lambda: _review_sample(actor, agent_id))


def _review_sample(actor: Actor, agent_id: str) -> Reviewed:
    settings, sample = (agents.get(actor, agent_id).settings, inbox.sample_to_review(actor.db, agent_id, SAMPLE))
    if not sample:
        raise Invalid("There is no chat left to review. Upload some, or chat in the playground.")
    opinions: dict[str, Opinion] = {}
    errors: list[str] = []

    async def review_all(services: Services) -> None:
        judge = services.models(NoJournal()).playing("judge")

        async def review(chat: SavedChat) -> None:
            try:
                opinions[chat.id] = await opinion_of(judge, settings, chat.transcript)
            except Undecided as error:
                errors.append(str(error))

        await together(map(review, sample))

    try:
        jobs.with_services(actor.workspace, review_all)
    finally:
        for chat_id, opinion in opinions.items():
            inbox.set_opinion(actor.db, chat_id, "judge", opinion)
    return Reviewed(chats=len(opinions), errors=tuple(errors))


@needs("editor")
def give_opinion(actor: Actor, chat_id: str, needed_at: int | None, seen: Opinion | None = None) -> None:
    """`seen` is the team's opinion as this person was shown it."""
    with actor.db.transaction():
        chat = inbox.get(actor.db, chat_id)
        if needed_at is not None and not 1 <= needed_at <= chat.turns:
            raise Invalid(f"The customer wrote no message {needed_at} in this chat.")
        if (given := chat.team_opinion) and given != seen and given.needed_at != needed_at:
            raise Conflict(f"Your answer was not saved, because {given.by} gave a different one meanwhile.")
        inbox.set_opinion(actor.db, chat_id, "team", Opinion(needed_at=needed_at, by=actor.person.name))
