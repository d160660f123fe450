"""Trying trigger settings without saving anything: on saved chats, or on labelled messages."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace

from core.agents import Services
from core.agents.prepared import handoff_model, prepare_triggers
from core.handoff import Triggers
from core.handoff.measure import Labelled, Measurement, measure
from core.handoff.replay import first_finding
from core.llm.embeddings import Embedders
from core.records.agent import AgentSettings
from core.records.base import Json, Record, digest
from core.records.chat import Message, Transcript, customer_turn
from core.records.errors import Invalid, Undecided
from core.records.handoff import HandoffSettings, Trigger
from core.records.journal import Entry, NoJournal, Source
from core.records.run import ModelChoice
from core.runs.session import together
from core.store import inbox
from core.workspace import agents, calibration, jobs, models
from core.workspace.access import Actor, needs
from core.workspace.paying_once import once

MOST_REPLAYED = 100
"""Of saved chats, and again of tests' chats."""


class Firing(Record):
    trigger: Trigger
    turn: int


class Changed(Record):
    title: str
    is_test: bool
    transcript: tuple[Message, ...]
    before: Firing | None = None
    after: Firing | None = None


class Preview(Record):
    of: HandoffSettings | None
    replayed: int
    changed: tuple[Changed, ...]
    errors: tuple[str, ...]


@dataclass
class _AskOnce:
    """A question that the edit leaves alone gets one answer, so a model's noise cannot pose as a change."""

    answers: dict[str, Entry] = field(default_factory=dict)

    async def answer(self, source: Source, request: Json, ask: Callable[[], Awaitable[Entry]]) -> Entry:
        if (key := digest(request)) not in self.answers:
            self.answers.setdefault(key, await ask())
        return self.answers[key]


@needs("viewer")
def model_in_use(actor: Actor) -> str:
    return models.connection(actor.workspace).model_for("handoff")


@needs("editor")
def calls_to_preview(actor: Actor, agent_id: str, edited: HandoffSettings | None) -> int:
    """At most."""
    if not model_in_use(actor):
        return 0
    current = agents.get(actor, agent_id).settings
    both = [Triggers(settings, current.language) for settings in {current.handoff, edited} if settings]
    return sum(triggers.most_calls(chat.transcript) for chat in _to_replay(actor, agent_id) for triggers in both)


@needs("editor")
def preview(actor: Actor, agent_id: str, edited: HandoffSettings | None) -> Preview:
    """Replays the latest chats under both settings. With no model, the triggers that need one stay silent."""
    return once(actor.workspace, ("preview", agent_id, edited), lambda: _preview(actor, agent_id, edited))


def _preview(actor: Actor, agent_id: str, edited: HandoffSettings | None) -> Preview:
    current = agents.get(actor, agent_id).settings
    chats = _to_replay(actor, agent_id)
    compared: dict[int, Changed] = {}
    errors: list[str] = []

    async def replay_all(services: Services) -> None:
        model = handoff_model(services, _AskOnce())
        old, new = [
            replace(await prepare_triggers(settings, services), model=model) if settings.handoff else None
            for settings in (current, current.but(handoff=edited))
        ]

        async def compare(number: int, chat: Changed) -> None:
            try:
                before, after = [await _firing(triggers, chat.transcript) for triggers in (old, new)]
                compared[number] = chat.but(before=before, after=after)
            except Undecided as error:
                errors.append(str(error))

        await together(compare(*each) for each in enumerate(chats))

    jobs.with_services(actor.workspace, replay_all)
    changed = tuple(chat for _, chat in sorted(compared.items()) if chat.before != chat.after)
    return Preview(of=edited, replayed=len(compared), changed=changed, errors=tuple(errors))


@needs("editor")
def measure_messages(
    actor: Actor, settings: AgentSettings, messages: Sequence[Labelled], choice: ModelChoice
) -> Measurement:
    if settings.handoff is None:
        raise Invalid(f'"{settings.name}" has no handoff settings, so there is nothing to measure.')
    if not messages:
        raise Invalid("There are no messages to measure with.")

    async def measure_all(services: Services) -> Measurement:
        triggers = await prepare_triggers(settings, replace(services, embedders=Embedders(services.client)))
        return await measure(triggers.using(handoff_model(services, NoJournal())), messages)

    return jobs.with_services(actor.workspace, measure_all, choice)


def _to_replay(actor: Actor, agent_id: str) -> list[Changed]:
    saved = [
        Changed(title=chat.opening, is_test=False, transcript=chat.transcript)
        for chat in inbox.latest(actor.db, agent_id, MOST_REPLAYED)
    ]
    tested = [
        Changed(title=result.test_name, is_test=True, transcript=outcome.transcript)
        for result, outcome in calibration.latest_test_chats(actor, agent_id)
        if result.repeat == 1 and outcome.transcript
    ]
    return saved + tested[:MOST_REPLAYED]


async def _firing(triggers: Triggers | None, chat: Transcript) -> Firing | None:
    found = triggers and await first_finding(triggers, chat)
    return Firing(trigger=found[0].trigger, turn=customer_turn(found[1])) if found else None
