"""A run of a prompt suite as the JSON that users' scripts rely on. No held-out input is ever part of it."""

from core.api.shapes import run_summary
from core.records.base import Json
from core.records.outcome import Tally
from core.records.suite_run import CaseOutcome
from core.runs.prompt_report import Score, SuiteReport
from core.workspace import Actor, suite_runs


def whole_suite_run(actor: Actor, report: SuiteReport) -> Json:
    summary, plan = run_summary(report.run), report.plan
    return {
        "suite": summary.pop("agent"),
        **summary,
        "headline": report.headline,
        "findings": [*report.findings, *filter(None, [report.left_out])],
        "pass_mark": report.settings.pass_mark,
        "below_pass_mark": bool(report.below_mark),
        "holdout": bool(plan.validation),
        "validations": plan.validation or suite_runs.validations(actor, report.run.subject_id),
        "judge": plan.judge or None,
        "variants": [_variant(actor, report, score) for score in report.scores],
        "leaks": _inputs(report, list(plan.leaks)),
        "left_out": {"leaks": len(plan.leaks), "unusable": plan.unusable},
    }


def _variant(actor: Actor, report: SuiteReport, score: Score) -> Json:
    outcomes = suite_runs.outcomes(actor, report, score, report.failures(score))
    return {
        "version": score.variant.version,
        "model": score.variant.model,
        "label": score.label,
        "accuracy": score.accuracy,
        "interval": score.interval,
        **_counts(score.tally),
        "summary": score.tally.sentence + f" (likely {score.likely})" * bool(score.likely),
        "fragile": _inputs(report, report.fragile(score)),
        "usd": score.cost,
        "median_seconds": score.seconds,
        "working_accuracy": score.variant.working,
        "gap": score.gap,
        "comparison": _comparison(report, score),
        "cases": [_case(report, key, tally, outcomes.get(key, [])) for key, tally in score.by_case.items()],
    }


def _comparison(report: SuiteReport, score: Score) -> Json | None:
    if (baseline := report.baseline(score)) is None:
        return None
    found = report.difference(baseline, score)
    return {
        "version": baseline.variant.version,
        "model": baseline.variant.model,
        "change": found.change,
        "fixed": _inputs(report, found.fixed),
        "broke": _inputs(report, found.broke),
        "p_value": found.p_value,
        "more_than_noise": found.more_than_noise,
    }


def _case(report: SuiteReport, key: str, tally: Tally, repeats: list[CaseOutcome]) -> Json:
    verdict, case = "fail" if tally.failed else "error" if tally.errors else "pass", report.cases.get(key)
    telling = next((outcome for outcome in repeats if outcome.verdict == verdict), None)
    return {
        "input": case and case.input,
        "verdict": verdict,
        **_counts(tally),
        "expected": case and report.settings.expected_of(case),
        "got": telling and (telling.answer or telling.stray),
        "reason": telling and telling.reason,
    }


def _counts(tally: Tally) -> Json:
    return {"passed": tally.passed, "failed": tally.failed, "errors": tally.errors}


def _inputs(report: SuiteReport, keys: list[str]) -> list[str]:
    return [report.cases[key].input for key in report.shown(keys)]
