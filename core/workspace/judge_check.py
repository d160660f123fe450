"""Giving the judge in use the judge check, and reading its score."""

import asyncio
from functools import partial

from core.judge.check import JudgeScore, check_judge, obvious_chats
from core.llm import Model, ModelClient, Throttle
from core.records.errors import Invalid
from core.records.journal import NoJournal
from core.records.models import HOW_TO_CONNECT, ModelEndpoint
from core.records.run import Run
from core.workspace import background, judge_scores, models
from core.workspace.access import Actor, needs
from core.workspace.judge_scores import Checked
from core.workspace.opened import Workspace

STEP = "Checking the judge"
_AT_ONCE = 8
_SECONDS_BETWEEN_REPORTS = 0.2


@needs("admin")
def start(actor: Actor) -> None:
    """In the background, as a local model takes minutes."""
    if not (judge := models.connection(actor.workspace).model_for("judge")):
        raise Invalid(f"There is no judge to check. {HOW_TO_CONNECT}")
    background.start(actor.workspace, STEP, partial(carry_out, actor.workspace))
    actor.log(f'gave "{judge}" the judge check')


@needs("viewer")
def score_now(actor: Actor) -> Checked | None:
    """Of the judge that a run would use."""
    now = models.connection(actor.workspace)
    return judge_scores.get(actor.db, now.endpoint.identity, now.model_for("judge")) if now.endpoint else None


@needs("viewer")
def score_for(actor: Actor, run: Run) -> JudgeScore | None:
    """Of the run's judge."""
    checked = judge_scores.get(actor.db, run.endpoint, run.names.judge or run.names.default)
    return checked.score if checked else None


def carry_out(workspace: Workspace, task: background.Task) -> None:
    now = models.started(workspace, models.connection(workspace))
    if now.endpoint is None:
        raise Invalid(f"There is no judge to check. {HOW_TO_CONNECT}")
    score = workspace.runner.call(_check(now.endpoint, now.model_for("judge"), task))
    # An outage says nothing about the judge, and must not replace an earlier score.
    if score.unanswered == score.total:
        raise Invalid(f"The judge could not be checked. {score.cause}")
    judge_scores.put(workspace.db, now.endpoint.identity, score)


async def _check(endpoint: ModelEndpoint, name: str, task: background.Task) -> JudgeScore:
    marked: list[None] = []
    at_once = endpoint.concurrency or _AT_ONCE
    async with ModelClient(endpoint, Throttle(at_once, at_once)) as client:
        judge = Model("judge", name, client, NoJournal())
        checking = asyncio.create_task(check_judge(judge, lambda: marked.append(None)))
        try:
            while not checking.done():
                task.report(STEP, len(marked) / len(obvious_chats()))
                await asyncio.wait([checking], timeout=_SECONDS_BETWEEN_REPORTS)
        finally:
            checking.cancel()
        return checking.result()
