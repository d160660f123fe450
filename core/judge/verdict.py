"""From checks to a verdict. Unknown is neither Pass nor Fail."""

from collections.abc import Sequence

from core.judge.criteria import Judge, Marks, ModelJudge, judge_prompt_version
from core.judge.questions import FACTS_LABEL, Brief, Sources
from core.judge.rules import check_rules
from core.llm import Models
from core.records.chat import Transcript
from core.records.errors import Undecided
from core.records.outcome import Cast, Check, Ending, Observable, Outcome, Verdict
from core.records.test import Test
from core.records.text import counted

NO_SOURCES = "There is nothing to check this agent's facts against. Add its articles on the Knowledge screen."


def decide(checks: Sequence[Check], cut_short_by: str = "") -> tuple[Verdict, str]:
    if failed := [check.reason for check in checks if check.met is False]:
        more = f" ({counted(len(failed) - 1, 'more check')} failed.)" if len(failed) > 1 else ""
        return "fail", failed[0] + more
    if cause := cut_short_by or next((check.reason for check in checks if check.met is None), ""):
        return "error", cause
    return "pass", "Its check was met." if len(checks) == 1 else f"All {len(checks)} checks were met."


async def judge_chat(
    test: Test,
    transcript: Transcript,
    ending: Ending,
    observable: Observable,
    models: Models,
    cut_short_by: str = "",
    sources: Sources | None = None,
) -> Outcome:
    """Rule checks, then the criteria. The outcome's cast names the judge alone.

    Without `sources`, a check for made-up facts is an Error.
    """
    checks = check_rules(test, transcript, observable, chat_ended=ending != "cut_short")
    if ending == "cut_short":
        marks = Marks(_unknown(test.success_criteria, test.check_facts, "The chat did not reach its end."))
    else:
        marks = await _mark(test, transcript, ending, models, sources if test.check_facts else None)
        unchecked = _unknown((), test.check_facts and not sources, cut_short_by or NO_SOURCES)
        marks = Marks(marks.checks + unchecked, marks.customer_fault)
    verdict, reason = decide([*checks, *marks.checks], cut_short_by)
    judge = models.connection.model_for("judge") if test.needs_judge else ""
    return Outcome(
        verdict=verdict,
        reason=reason,
        transcript=tuple(transcript),
        checks=(*checks, *marks.checks),
        cast=Cast(judge=judge, judge_prompt=judge_prompt_version() if judge else ""),
        ending=ending,
        customer_fault=marks.customer_fault,
    )


async def _mark(test: Test, transcript: Transcript, ending: Ending, models: Models, sources: Sources | None) -> Marks:
    if not (test.success_criteria or sources):
        return Marks(())
    try:
        judge: Judge = ModelJudge(models.playing("judge"), sources, _brief(test, ending))
        return await judge.mark(transcript, test.success_criteria)
    except Undecided as error:
        return Marks(_unknown(test.success_criteria, bool(sources), str(error)))


def _unknown(criteria: Sequence[str], facts: bool, cause: str) -> tuple[Check, ...]:
    checks = [Check(kind="criterion", label=text, met=None, reason=cause) for text in criteria]
    return (*checks, *[Check(kind="facts", label=FACTS_LABEL, met=None, reason=cause)] * facts)


def _brief(test: Test, ending: Ending) -> Brief | None:
    if test.exact_messages:
        return None
    return Brief(
        description=test.customer,
        goal=test.goal,
        fixed_first_message=test.first_message,
        ended_the_chat=ending == "customer_done",
    )
