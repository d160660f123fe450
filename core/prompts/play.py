"""Playing one case: from frozen records to an outcome, touching no database and no global."""

import re

from core.judge import ModelJudge, check_text, decide
from core.llm import Answer, Models
from core.llm.models import read_structured
from core.llm.structured import response_format
from core.prompts.schema import answer_shape
from core.records.base import Json
from core.records.chat import Message
from core.records.errors import Undecided
from core.records.outcome import Check
from core.records.suite import Case, SuiteSettings, as_written
from core.records.suite_run import CaseOutcome
from core.records.test import TextRules
from core.records.text import shorten

_INPUT_SLOT = re.compile(r"\{\{ ?input ?\}\}|\{input\}")
_LONGEST_STRAY = 2000


def request_for(settings: SuiteSettings, version: str, message: str) -> Json:
    """The prompt is the system message, unless it says where the input goes."""
    around = _INPUT_SLOT.split(prompt := settings.versions[version])
    messages = (
        [{"role": "user", "content": message.join(around)}]
        if len(around) > 1
        else [{"role": "system", "content": prompt}, {"role": "user", "content": message}]
    )
    return {
        "messages": messages,
        "response_format": response_format(answer_shape(settings.output)),
        "temperature": settings.temperature,
    }


async def play_case(settings: SuiteSettings, version: str, model: str, case: Case, models: Models) -> CaseOutcome:
    """The model is asked once: a second chance would hide the very fault that is being measured."""
    try:
        reply = await models.playing("prompt", model).chat(**request_for(settings, version, case.input))
    except Undecided as error:
        return CaseOutcome(verdict="error", reason=str(error))
    try:
        answer = _read(settings, reply)
    except ValueError as error:
        reason = f"The answer does not fit the fields: {str(error).replace('not JSON', 'plain text')}."
        return CaseOutcome(verdict="fail", reason=reason, stray=shorten(reply.text, _LONGEST_STRAY))
    checks = [*_against_expected(settings, case, answer), *_against_rules(settings, case, answer)]
    if all(check.met for check in checks):
        checks += await _against_rubrics(settings, case, answer, models)
    verdict, reason = decide(checks)
    return CaseOutcome(verdict=verdict, reason=reason, answer=answer, checks=tuple(checks))


def _read(settings: SuiteSettings, reply: Answer) -> dict[str, str]:
    values = read_structured(reply, answer_shape(settings.output)).model_dump(by_alias=True)
    return {name: as_written(value) for name, value in values.items()}


def _against_expected(settings: SuiteSettings, case: Case, answer: dict[str, str]) -> list[Check]:
    return [
        Check(
            kind="rule",
            label=name,
            met=settings.output[name].agrees(expected, answer[name]),
            reason=f'{name}: expected "{shorten(expected, 100)}", got "{shorten(answer[name], 100)}".',
        )
        for name, expected in settings.expected_of(case).items()
    ]


def _against_rules(settings: SuiteSettings, case: Case, answer: dict[str, str]) -> list[Check]:
    if not (names := settings.text_fields):
        return []
    own = TextRules(must_say=case.must_say, must_not_say=case.must_not_say)
    return [
        *(_about(name, check) for name in names for check in check_text(settings.output[name], answer[name])),
        *check_text(own, "\n".join(answer[name] for name in names)),
    ]


async def _against_rubrics(settings: SuiteSettings, case: Case, answer: dict[str, str], models: Models) -> list[Check]:
    checks: list[Check] = []
    for name, field in settings.output.items():
        if not field.rubric:
            continue
        exchange = [Message(role="customer", text=case.input), Message(role="agent", text=answer[name])]
        try:
            marks = await ModelJudge(models.playing("judge")).mark(exchange, field.rubric)
            checks += [_about(name, check) for check in marks.checks]
        except Undecided as error:
            checks += [Check(kind="criterion", label=line, met=None, reason=str(error)) for line in field.rubric]
    return checks


def _about(name: str, check: Check) -> Check:
    return check.but(reason=f"{name}: {check.reason}")
