"""Runs as the JSON that users' scripts rely on."""

from core.records.base import Json
from core.records.chat import Message, handoff_in
from core.records.outcome import Outcome
from core.records.run import Result, Run
from core.runs.report import Report, TestReport, still_standing


def run_summary(run: Run) -> Json:
    shown = {"id", "job", "status", "title", "version", "whole", "repeats", "planned", "carried_over", "stop_reason"}
    return {
        **run.model_dump(mode="json", include=shown | {"started_by", "started_at", "finished_at"}),
        **run.tally.as_json(),
        "agent": run.subject_name,
        "pass_rate": run.tally.pass_rate,
        "complete": run.complete,
        "summary": run.tally.sentence,
    }


def whole_run(report: Report, outcomes: dict[str, Outcome]) -> Json:
    tests = sorted(report.tests, key=lambda test: test.comparison.test_id)
    return {
        **run_summary(report.run),
        "headline": report.headline,
        "steadiness": report.steadiness if report.run.repeats > 1 else None,
        "untested_articles": [edit.title for edit in report.findings.untested],
        "replaced_facts": [
            {
                **fact.as_json(),
                "edit": fact.edit.title,
                "summary": still_standing(fact) if fact in report.stale_facts else None,
            }
            for fact in report.findings.replaced_facts
        ],
        "results": [_result(test, result, outcomes[result.id]) for test in tests for result in test.repeats],
    }


def _result(test: TestReport, result: Result, outcome: Outcome) -> Json:
    handoff, comparison = handoff_in(outcome.transcript), test.comparison
    return {
        "id": result.id,
        "test": result.test_name,
        "repeat": result.repeat,
        "verdict": result.verdict,
        "reason": result.reason,
        "overridden": result.overridden,
        "change": comparison.change,
        "change_summary": comparison.label,
        "suspects": [edit.title for edit in comparison.suspects if edit.part == "article"],
        "suspect_settings": [edit.key for edit in comparison.suspects if edit.part == "setting"],
        "cause": comparison.suspects[0].title if comparison.has_cause else None,
        "carried_over": bool(result.carried_from),
        "carried_from": result.carried_from or None,
        "reused_answers": result.reused_answers,
        "tags": result.tags,
        "version": result.version,
        "revision": result.revision,
        "models": outcome.cast.as_json(),
        "customer_fault": outcome.customer_fault or None,
        "handoff": handoff.as_json() if handoff else None,
        "checks": [check.as_json() for check in outcome.checks],
        "transcript": [_message(message) for message in outcome.transcript],
    }


def _message(message: Message) -> Json:
    said: Json = {"role": message.role, "text": message.text}
    if message.role == "agent":
        said["tools"] = [call.as_json() for call in message.tools]
        said["articles"] = list(dict.fromkeys(passage.title for passage in message.passages))
        said["step"] = message.step or None
        said["seconds"] = message.seconds
    return said
