"""Adding, editing and deleting tests."""

from collections.abc import Sequence
from itertools import count

from core.agents import cannot_be_checked, missing_models, observable
from core.agents.sources import sources_for
from core.judge.verdict import NO_SOURCES
from core.knowledge import Index
from core.records.agent import AgentSettings
from core.records.base import new_id
from core.records.change import ReplacedFact
from core.records.errors import Invalid, NotFound, Overtaken
from core.records.models import ModelRole
from core.records.run import Result
from core.records.saved import SavedTest
from core.records.test import Test
from core.records.text import counted, fold
from core.runs.facts import brought_up_to_date
from core.store import agents, results, tests
from core.workspace import models
from core.workspace.access import Actor, needs


@needs("viewer")
def every(actor: Actor, agent_id: str) -> list[SavedTest]:
    return tests.current(actor.db, agent_id)


@needs("viewer")
def search(actor: Actor, agent_id: str, words: str = "", tags: Sequence[str] = ()) -> list[SavedTest]:
    """Those that have all of these words, and any of these tags."""
    wanted = fold(words).split()

    def matches(test: Test) -> bool:
        if tags and set(tags).isdisjoint(test.tags):
            return False
        written = (test.name, test.customer, test.goal, test.first_message, *test.script, *test.success_criteria)
        tools = (*test.must_use, *test.must_not_use, *test.tool_order, *test.tool_results, *test.tool_failures)
        text = fold("\n".join((*written, *test.must_say, *test.must_not_say, *tools, *test.tags))) if wanted else ""
        return all(word in text for word in wanted)

    return [saved for saved in tests.current(actor.db, agent_id) if matches(saved.test)]


@needs("viewer")
def latest_results(actor: Actor, agent_id: str, shown: Sequence[SavedTest]) -> dict[str, Result]:
    """By test id. A test that has never run has none."""
    return results.latest(actor.db, agent_id, [saved.id for saved in shown])


@needs("viewer")
def revision(actor: Actor, test_id: str, number: int) -> SavedTest:
    """As a result knew it, even if it has since been edited or deleted."""
    [saved] = tests.at(actor.db, {test_id: number})
    return saved


@needs("viewer")
def with_facts_updated(
    actor: Actor, agent_id: str, test_id: str, facts: Sequence[ReplacedFact]
) -> tuple[SavedTest, Test]:
    """The test as it stands, and as it would be if it expected these new facts. Nothing is saved."""
    for saved in tests.current(actor.db, agent_id):
        if saved.id == test_id:
            return saved, brought_up_to_date(saved.test, facts)
    raise NotFound("This test has been deleted.")


@needs("viewer")
def has_models(actor: Actor) -> bool:
    connection = models.connection(actor.workspace)
    return bool(connection.model_for("customer") and connection.model_for("judge"))


@needs("viewer")
def agent_lacks_model(actor: Actor, agent_id: str) -> bool:
    settings = agents.get(actor.db, agent_id).settings
    return settings.kind == "llm" and not models.connection(actor.workspace).model_for("agent", settings.model)


@needs("viewer")
def lacks_models(actor: Actor, agent_id: str, test: Test) -> list[ModelRole]:
    return missing_models(agents.get(actor.db, agent_id).settings, test, models.connection(actor.workspace))


@needs("viewer")
def impossible_checks(actor: Actor, agent_id: str, test: Test) -> list[str]:
    """Why some of its checks would end in Error on this agent."""
    agent = agents.get(actor.db, agent_id)
    causes = cannot_be_checked(agent.settings, test)
    if test.check_facts and not _may_bring_sources(agent.settings):
        before_any_chat = sources_for(agents.spec(actor.db, agent_id, agent.version), Index(), test, ())
        causes += [] if actor.workspace.runner.call(before_any_chat) else [NO_SOURCES]
    return causes


@needs("viewer")
def naming_missing_tools(actor: Actor, agent_id: str) -> dict[str, list[str]]:
    """Each tool that tests name and the agent lacks, with the names of those tests."""
    settings = agents.get(actor.db, agent_id).settings
    seen = observable(settings)
    # An outside bot may have tools that are not listed here.
    if seen.tools is None or (settings.kind == "http" and not seen.reports_tools):
        return {}
    naming: dict[str, list[str]] = {}
    for saved in tests.current(actor.db, agent_id):
        test = saved.test
        stated = () if settings.runs_elsewhere else (*test.tool_results, *test.tool_failures)
        for tool in dict.fromkeys((*test.must_use, *test.must_not_use, *test.tool_order, *stated)):
            naming.setdefault(tool, []).append(test.name)
    known = set(map(fold, seen.tools))
    return {tool: names for tool, names in naming.items() if fold(tool) not in known}


def _may_bring_sources(settings: AgentSettings) -> bool:
    """Whether a chat itself may hold something to check facts against."""
    if settings.runs_elsewhere:
        return bool(settings.endpoint and settings.endpoint.sources)
    return bool(observable(settings).tools)


@needs("editor")
def save(actor: Actor, agent_id: str, test: Test, opened: SavedTest | None = None) -> SavedTest:
    """Adds a test, or edits `opened`, which the form started from."""
    with actor.db.transaction():
        existing = tests.current(actor.db, agent_id)
        if opened:
            _refuse_if_stale(opened, existing)
        others = [saved for saved in existing if not opened or saved.id != opened.id]
        if any(fold(saved.test.name) == fold(test.name) for saved in others):
            raise Invalid(fields={"name": "Another test of this agent has this name."})
        if opened and opened.test == test:
            return opened
        [saved] = _store(actor, agent_id, [(opened, test)], len(existing))
        actor.log(f'{"edited" if opened else "added"} the test "{test.name}"')
        return saved


@needs("editor")
def save_many(actor: Actor, agent_id: str, incoming: Sequence[Test]) -> list[SavedTest]:
    """All or nothing. A test with a known name replaces that one. Returns those that were new or differed."""
    if len({fold(test.name) for test in incoming}) < len(incoming):
        raise Invalid("Two of these tests have the same name.")
    with actor.db.transaction():
        existing = {fold(saved.test.name): saved for saved in tests.current(actor.db, agent_id)}
        pairs = [(existing.get(fold(test.name)), test) for test in incoming]
        stored = _store(
            actor, agent_id, [(old, new) for old, new in pairs if not old or old.test != new], len(existing)
        )
        if stored:
            actor.log(f"added or updated {counted(len(stored), 'test')}")
        return stored


@needs("editor")
def duplicate(actor: Actor, agent_id: str, original: Test) -> SavedTest:
    with actor.db.transaction():
        return save(actor, agent_id, original.but(name=free_name(actor, agent_id, f"{original.name[:70]} (copy)")))


@needs("viewer")
def free_name(actor: Actor, agent_id: str, wanted: str) -> str:
    """`wanted`, with a number after it if a test has that name."""
    return free_names(actor, agent_id, [wanted])[0]


@needs("viewer")
def free_names(actor: Actor, agent_id: str, wanted: Sequence[str]) -> list[str]:
    taken = {fold(saved.test.name) for saved in tests.current(actor.db, agent_id)}
    chosen = []
    for name in wanted:
        numbered = (name[:80] if number == 1 else f"{name[:75]} {number}" for number in count(1))
        chosen.append(next(free for free in numbered if fold(free) not in taken))
        taken.add(fold(chosen[-1]))
    return chosen


@needs("editor")
def delete(actor: Actor, agent_id: str, opened: SavedTest) -> None:
    """Past results keep its name."""
    with actor.db.transaction():
        _refuse_if_stale(opened, tests.current(actor.db, agent_id))
        last = opened.but(revision=opened.revision + 1, author=actor.person.name)
        tests.add_revisions(actor.db, agent_id, [last], deleted=True)
        actor.log(f'deleted the test "{opened.test.name}"')


def _refuse_if_stale(opened: SavedTest, existing: list[SavedTest]) -> None:
    current = next((saved for saved in existing if saved.id == opened.id), None)
    if current is None:
        raise Overtaken("Someone deleted this test while you had it open.", None)
    if current.revision != opened.revision:
        raise Overtaken(f"{current.author} changed this test while you had it open. Nothing was saved.", current)


def _store(actor: Actor, agent_id: str, pairs: list[tuple[SavedTest | None, Test]], held: int) -> list[SavedTest]:
    agents.get(actor.db, agent_id)
    added, limit = sum(old is None for old, _ in pairs), actor.workspace.limits.tests_per_agent
    if added and held + added > limit:
        raise Invalid(f"An agent holds up to {counted(limit, 'test')}; this would make {held + added:,}.")
    author = actor.person.name
    saved = [
        SavedTest(id=old.id if old else new_id(), revision=old.revision + 1 if old else 1, test=new, author=author)
        for old, new in pairs
    ]
    tests.add_revisions(actor.db, agent_id, saved)
    return saved
