"""Advice on a test, and starters for an agent. Apart from tests.py, so that a run does not load them."""

from dataclasses import replace

from core.authoring.advice import Advice, advise
from core.authoring.starters import Starter, starters
from core.records.test import Test
from core.workspace import agents, tests
from core.workspace.access import Actor, needs


@needs("viewer")
def advice_on(actor: Actor, agent_id: str, test: Test) -> list[Advice]:
    return advise(test, agents.get(actor, agent_id).settings)


@needs("editor")
def starters_for(actor: Actor, agent_id: str) -> list[Starter]:
    fitted = starters(agents.spec(actor, agent_id), with_models=tests.has_models(actor))
    names = tests.free_names(actor, agent_id, [starter.values["name"] for starter in fitted])
    return [
        replace(starter, values={**starter.values, "name": name}) for starter, name in zip(fitted, names, strict=True)
    ]
