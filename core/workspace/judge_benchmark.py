"""Reviewed chats as a benchmark, on which judges are compared side by side."""

from collections.abc import Iterable, Sequence
from functools import partial

from core.agents import Services
from core.agents.second_opinion import SecondOpinion
from core.judge import judge_prompt_version
from core.records.agreement import Agreement
from core.records.base import now
from core.records.errors import Invalid
from core.records.journal import NoJournal
from core.records.models import ModelNames
from core.records.review import Benchmark, ReviewedChat
from core.records.run import ModelChoice
from core.runs.session import together
from core.store import agents, reviews, tests
from core.store.writer import Writer
from core.workspace import jobs, models
from core.workspace.access import Actor, needs
from core.workspace.judging import judge_named
from core.workspace.paying_once import once

MOST_CHATS = 200
MOST_JUDGES = 5

_PASSED = {"pass": True, "fail": False, "error": None}


@needs("viewer")
def size(actor: Actor, agent_id: str) -> int:
    return min(reviews.benchmark_size(actor.db, agent_id), MOST_CHATS)


@needs("viewer")
def judges_tried(actor: Actor, agent_id: str) -> list[str]:
    return list(reviews.trials(actor.db, agent_id, judge_prompt_version()))


@needs("viewer")
def standing(actor: Actor, agent_id: str, judges: Sequence[str]) -> Benchmark:
    """On the chats that all of these have been tried on. Judges never tried are left out."""
    reviewed = reviews.benchmark(actor.db, agent_id, MOST_CHATS)
    trials = reviews.trials(actor.db, agent_id, judge_prompt_version())
    tried = {judge: trials[judge] for judge in judges if judge in trials}
    shared = [case for case in reviewed if all(case.chat in marks for marks in tried.values())]
    errors = (m[case.chat] for m in tried.values() for case in shared if m[case.chat]["verdict"] == "error")
    return Benchmark(
        reviewed=len(reviewed),
        compared=len(shared),
        first_verdicts=Agreement.of((_PASSED[case.outcome.verdict], case.verdict == "pass") for case in shared),
        judges={
            judge: Agreement.of((_PASSED[marks[case.chat]["verdict"]], case.verdict == "pass") for case in shared)
            for judge, marks in tried.items()
        },
        cause=next((error["reason"] for error in errors), ""),
    )


@needs("editor")
def most_calls(actor: Actor, agent_id: str, names: Sequence[str]) -> int:
    """What comparing these models would still take."""
    connection = models.connection(actor.workspace)
    judges = {connection.model_for("judge", name.strip()) for name in names} - {""}
    return sum(map(len, _untried(actor, agent_id, judges).values()))


@needs("editor")
def compare(actor: Actor, agent_id: str, names: Sequence[str]) -> list[str]:
    """Has each model judge the reviewed chats that it has not judged yet. Returns the judges' real names."""
    judges = list(dict.fromkeys(judge_named(actor, name) for name in names))
    if not 1 <= len(judges) <= MOST_JUDGES:
        raise Invalid(f"Choose from 1 to {MOST_JUDGES} models to compare.")
    if not size(actor, agent_id):
        raise Invalid("There are no reviewed chats to compare judges on. Review some verdicts first.")
    actor.log(f'compared judges on the reviewed chats of "{agents.get(actor.db, agent_id).name}"')
    for judge in judges:
        once(actor.workspace, ("compare", agent_id, judge), partial(_try, actor, agent_id, judge))
    return judges


def _untried(actor: Actor, agent_id: str, judges: Iterable[str]) -> dict[str, list[ReviewedChat]]:
    reviewed = reviews.benchmark(actor.db, agent_id, MOST_CHATS)
    trials = reviews.trials(actor.db, agent_id, judge_prompt_version())
    done = {(judge, chat) for judge in trials for chat, trial in trials[judge].items() if trial["verdict"] != "error"}
    return {judge: [case for case in reviewed if (judge, case.chat) not in done] for judge in judges}


def _try(actor: Actor, agent_id: str, judge: str) -> None:
    cases = _untried(actor, agent_id, [judge])[judge]
    specs = {number: agents.spec(actor.db, agent_id, number) for number in {case.version for case in cases}}
    suite = {case.chat: tests.at(actor.db, {case.test_id: case.revision})[0].test for case in cases}

    async def try_all(services: Services) -> None:
        opinions = {number: SecondOpinion(spec, services.embedders) for number, spec in specs.items()}
        writer, cast = Writer(actor.db), services.models(NoJournal())

        async def try_one(case: ReviewedChat) -> None:
            second = await opinions[case.version].on(case.outcome, suite[case.chat], cast)
            about = {"agent_id": agent_id, "chat": case.chat, "tried_at": now()}
            by = {"judge": judge, "judge_prompt": judge_prompt_version()}
            writer.add("judge_trials", {**about, **by, "verdict": second.verdict, "reason": second.reason})

        try:
            await together(map(try_one, cases))
        finally:
            await writer.stored()

    jobs.with_services(actor.workspace, try_all, ModelChoice(names=ModelNames(judge=judge)))
