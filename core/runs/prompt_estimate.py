"""What a run of a prompt suite may cost."""

import json
from dataclasses import dataclass
from statistics import fmean

from core.prompts import request_for
from core.records.run import Spending
from core.records.suite import Suite
from core.records.suite_run import SuitePlan
from core.records.text import counted
from core.runs.estimate import CHARACTERS_A_TOKEN

# Typical sizes in tokens, for an estimate only: a run's real use is counted from its journal.
_SHORT_FIELD, _TEXT_FIELD, _JUDGE_PROMPT, _MARK = 10, 80, 450, 70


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
