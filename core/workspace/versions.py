"""Reading an agent's versions. They are made and restored in `agents`."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.records.agent import AgentSpec
from core.records.change import Edit
from core.records.run import Run
from core.runs.edits import edits_between, text_of
from core.runs.trends import on_the_trend
from core.store import runs, versions
from core.workspace.access import Actor, needs


@dataclass(frozen=True)
class Difference:
    edits: list[Edit]
    _old: AgentSpec
    _new: AgentSpec

    def texts(self, edit: Edit) -> tuple[str, str]:
        """Before and after."""
        return text_of(edit, self._old), text_of(edit, self._new)


@needs("viewer")
def between(actor: Actor, agent_id: str, old: int, new: int) -> Difference:
    [(before, after)] = versions.differences(actor.db, agent_id, [(old, new)])
    return Difference(edits_between(before, after), before, after)


@needs("viewer")
def edits_made(actor: Actor, agent_id: str, numbers: Sequence[int]) -> dict[int, list[Edit]]:
    """What each of these versions changed. The first changed nothing, and is left out."""
    pairs = [(number - 1, number) for number in numbers if number > 1]
    specs = versions.differences(actor.db, agent_id, pairs)
    return {number: edits_between(*both) for (_, number), both in zip(pairs, specs, strict=True)}


@needs("viewer")
def tested(actor: Actor, agent_id: str) -> dict[int, Run]:
    """The latest run of all tests on each version that has had one."""
    return {run.version: run for run in on_the_trend(runs.recent(actor.db, agent_id))}
