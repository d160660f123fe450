"""What a run of a prompt suite will do, and what that may cost."""

import json
from dataclasses import dataclass
from statistics import fmean

from core.judge import judge_prompt_version
from core.prompts import is_held_out, leaking_versions, request_for
from core.records.base import digest
from core.records.errors import NotFound
from core.records.models import Connection
from core.records.run import Spending
from core.records.suite import Suite, SuiteSettings
from core.records.suite_run import SuitePlan, SuiteRequest, Variant
from core.records.text import counted, listed
from core.runs.estimate import CHARACTERS_A_TOKEN

# Typical sizes in tokens, for an estimate only: a run's real use is counted from its journal.
_SHORT_FIELD, _TEXT_FIELD, _JUDGE_PROMPT, _MARK = 10, 80, 450, 70


def models_for(connection: Connection, named: tuple[str, ...]) -> list[str]:
    """Empty when no model is connected."""
    return list(dict.fromkeys(filter(None, (connection.model_for("prompt", name) for name in named or [""]))))


def judge_for(connection: Connection, settings: SuiteSettings) -> str:
    """Empty when no field has a rubric."""
    return connection.model_for("judge") if any(field.rubric for field in settings.output.values()) else ""


def plan_for(suite: Suite, request: SuiteRequest, connection: Connection) -> SuitePlan:
    settings, wanted = suite.settings, set(request.cases or ())
    versions = _versions(settings, request)
    chosen = [
        case
        for case in suite.cases
        if is_held_out(case, settings.holdout) == request.holdout and (request.cases is None or case.key in wanted)
    ]
    usable = [case for case in chosen if not settings.why_unusable(case)]
    # A case that one version gives away is left out for all, so that they are scored on the same cases.
    leaks = leaking_versions(settings, versions, usable)
    judge = judge_for(connection, settings)
    shaping = [settings.model_dump(mode="json", include={"output", "temperature"}), judge]
    return SuitePlan(
        variants=tuple(
            Variant(version=version, model=model, basis=digest([settings.versions[version], model, shaping]))
            for version in versions
            for model in models_for(connection, request.on_models or settings.models)
        ),
        cases=tuple(key for case in usable if (key := case.key) not in leaks),
        leaks=tuple(leaks),
        unusable=len(chosen) - len(usable),
        judge=judge,
        judge_prompt=judge_prompt_version() if judge else "",
    )


def _versions(settings: SuiteSettings, request: SuiteRequest) -> list[str]:
    if unknown := [name for name in request.versions if name not in settings.versions]:
        raise NotFound(f'This suite has no version "{unknown[0]}". It has {listed(list(settings.versions))}.')
    chosen = [name for name in settings.versions if name in request.versions or not request.versions]
    return chosen[-1:] if request.holdout else chosen


@dataclass(frozen=True)
class SuiteEstimate:
    plan: SuitePlan
    repeats: int
    spending: tuple[Spending, ...]

    @property
    def calls(self) -> int:
        return len(self.plan.cases) * self.repeats * len(self.plan.variants)

    @property
    def sentence(self) -> str:
        variants = self.plan.variants
        factors = {
            "case": len(self.plan.cases),
            "repeat": self.repeats,
            "version": len({variant.version for variant in variants}),
            "model": len({variant.model for variant in variants}),
        }
        product = " × ".join(counted(number, noun) for noun, number in factors.items())
        judged = sum(spent.calls for spent in self.spending if spent.role == "judge")
        return f"{product} = {counted(self.calls, 'call')}" + f", and up to {judged:,} to the judge" * bool(judged)


def estimate_of(suite: Suite, plan: SuitePlan, repeats: int) -> SuiteEstimate:
    settings, keys, calls = suite.settings, set(plan.cases), len(plan.cases) * repeats
    lengths = [len(case.input) for case in suite.cases if case.key in keys]
    message = int(fmean(lengths or [0])) // CHARACTERS_A_TOKEN
    answer = sum(_TEXT_FIELD if field.type == "text" else _SHORT_FIELD for field in settings.output.values())
    spending = []
    for variant in plan.variants:
        prompt = len(json.dumps(request_for(settings, variant.version, ""), ensure_ascii=False))
        sizes = [("prompt", variant.model, prompt // CHARACTERS_A_TOKEN + message, answer)]
        sizes += [
            ("judge", plan.judge, _JUDGE_PROMPT + message + _TEXT_FIELD, _MARK * len(field.rubric))
            for field in settings.output.values()
            if field.rubric and plan.judge
        ]
        spending += [
            Spending(
                role=role,
                model=model,
                calls=calls,
                input_tokens=calls * read,
                cached_tokens=0,
                output_tokens=calls * written,
            )
            for role, model, read, written in sizes
        ]
    return SuiteEstimate(plan, repeats, tuple(spending))
