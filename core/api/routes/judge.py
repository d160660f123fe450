"""Measuring a judge, judging a run again, and reviewing verdicts."""

from pydantic import Field

from core.api.routing import Call, route
from core.api.shapes import run_summary
from core.judge.measure import MOST_CHATS, LabelledChat
from core.records.base import Record, Text
from core.records.review import Opinion
from core.records.run import ModelChoice
from core.workspace import judging, reviews, runs


class Measuring(Record):
    chats: tuple[LabelledChat, ...] = Field(min_length=1, max_length=MOST_CHATS)
    models: ModelChoice = ModelChoice()


class JudgingAgain(Record):
    model: Text = ""


class Reviewing(Opinion):
    overrule: bool = False
    """Even if someone else has given the other verdict."""


@route("POST", "/judge/measure")
def measure(call: Call) -> object:
    asked = Measuring.parse(call.body)
    return judging.measure_chats(call.actor, asked.chats, asked.models)


@route("POST", "/judge/runs/{id}")
def judge_again(call: Call, run_id: str) -> object:
    return run_summary(judging.judge_again(call.actor, run_id, JudgingAgain.parse(call.body).model))


@route("PUT", "/judge/reviews/{result}")
def review(call: Call, result_id: str) -> object:
    asked = Reviewing.parse(call.body)
    seen = reviews.of_result(call.actor, *runs.result(call.actor, result_id)) if asked.overrule else []
    return reviews.give(call.actor, result_id, Opinion(verdict=asked.verdict, note=asked.note), next(iter(seen), None))
