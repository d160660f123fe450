"""From checks to a verdict. Unknown is neither Pass nor Fail."""

from collections.abc import Sequence

from core.judge.criteria import Marks, ModelJudge, judge_prompt_version
from core.judge.rules import check_rules
from core.llm import Models
from core.records.chat import Transcript
from core.records.errors import Undecided
from core.records.outcome import Cast, Check, Ending, Observable, Outcome, Verdict
from core.records.test import Test
from core.records.text import counted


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
) -> Outcome:
    """Rule checks, then the criteria. The outcome's cast names the judge alone."""
    checks = check_rules(test, transcript, observable, chat_ended=ending != "cut_short")
    marks = await _mark(test, transcript, models, cut_short_by) if test.needs_judge else Marks(())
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


async def _mark(test: Test, transcript: Transcript, models: Models, cut_short_by: str) -> Marks:
    cause = "The chat did not reach its end."
    if not cut_short_by:
        try:
            return await ModelJudge(models.playing("judge")).mark(transcript, test.success_criteria)
        except Undecided as error:
            cause = str(error)
    return Marks(
        tuple(Check(kind="criterion", label=text, met=None, reason=cause) for text in test.success_criteria)
    )
