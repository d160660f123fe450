"""The job that runs a prompt suite."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from core.agents import Services
from core.llm.throttle import MOST, Gate
from core.prompts import play_case
from core.records.errors import RunStopped
from core.records.suite import Case, SuiteSettings
from core.records.suite_run import CaseOutcome, SuitePlan
from core.runs.session import Session, open_services, together
from core.store import case_results, runs, suites
from core.store.case_results import Slot


@dataclass
class _Work:
    session: Session
    plan: SuitePlan
    settings: SuiteSettings
    cases: dict[str, Case]
    left: dict[Slot, None]
    """In the order in which they are taken up."""

    async def play_from(self, queue: Iterator[Slot], services: Services, gate: Gate) -> None:
        for slot in queue:
            variant, case = self.plan.variants[slot[0]], self.cases[slot[1]]
            # A journal of its own makes each repeat a separate call.
            models = services.models(self.session.journal("/".join(map(str, slot))))
            async with gate:
                self.store(slot, await play_case(self.settings, variant.version, variant.model, case, models))

    def store(self, slot: Slot, outcome: CaseOutcome) -> None:
        variant, key, repeat = slot
        labels = [
            {"field": name, "expected": expected, "got": outcome.answer.get(name, "")}
            for name, expected in self.settings.expected_of(self.cases[key]).items()
            if self.settings.output[name].type in ("choice", "boolean")
        ]
        place = {"run_id": self.session.run.id, "variant": variant, "case_key": key, "repeat": repeat}
        result = {"verdict": outcome.verdict, "labels": labels, "outcome": outcome, "carried_from": ""}
        self.session.writer.add("case_results", {**place, **result, "basis": self.plan.variants[variant].basis})
        del self.left[slot]


async def run_prompts(session: Session) -> None:
    work = await asyncio.to_thread(_work_left, session)
    async with open_services(session.db, session.around, session.run.concurrency) as services:
        # No more than the calls that may be out at once, so that time in our own queue is not taken for latency.
        gate, queue = Gate(lambda: services.throttle.limit), iter(list(work.left))
        try:
            await together(work.play_from(queue, services, gate) for _ in range(session.run.concurrency or MOST))
        except RunStopped as stop:
            given_up = CaseOutcome(verdict="error", reason=str(stop))
            for slot in list(work.left):
                work.store(slot, given_up)
            raise


def _work_left(session: Session) -> _Work:
    run, db = session.run, session.db
    plan = SuitePlan.model_validate(runs.plan(db, run.id))
    suite, done = suites.at(db, run.subject_id, run.version), case_results.filled(db, run.id)
    # Variants take turns, so that they meet the same load, and a cancelled run still compares like with like.
    order = product(range(1, run.repeats + 1), plan.cases, range(len(plan.variants)))
    slots = ((variant, key, repeat) for repeat, key, variant in order)
    cases = {case.key: case for case in suite.cases}
    return _Work(session, plan, suite.settings, cases, {slot: None for slot in slots if slot not in done})
