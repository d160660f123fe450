"""Proposing tests from articles and from real chats, and accepting or discarding them."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.agents import Services
from core.authoring import by_model, by_rules
from core.authoring.personal import Replacer
from core.llm import Model
from core.records.article import Article
from core.records.base import Json, new_id
from core.records.chat import Message, Transcript
from core.records.draft import Draft
from core.records.errors import Conflict, Invalid, RunStopped, Undecided
from core.records.journal import NoJournal
from core.records.saved import SavedTest
from core.records.test import Test
from core.records.text import counted, shorten
from core.runs.checks import unchecked_since
from core.runs.session import together
from core.store import drafts
from core.workspace import agents, jobs, models, runs, tests
from core.workspace.access import Actor, needs

MOST_AT_ONCE = 50
BY_RULES = "Made by a rule, not by a model"


@dataclass(frozen=True)
class Proposal:
    """The fields of a test that goes straight to the form. Nothing is stored."""

    values: Json
    origin: str


@needs("editor")
def waiting(actor: Actor, agent_id: str) -> list[Draft]:
    return drafts.waiting(actor.db, agent_id)


@needs("editor")
def author(actor: Actor) -> str:
    """The model that writes drafts; empty if rules do."""
    return models.connection(actor.workspace).model_for("author")


@needs("editor")
def changed_articles(actor: Actor, agent_id: str) -> list[Article]:
    """Added or edited since the last check."""
    edits = agents.unchecked_edits(actor, agents.get(actor, agent_id))
    keys = {edit.key for edit in edits if edit.part == "article"}
    return [article for article in agents.spec(actor, agent_id).articles if article.key in keys]


@needs("editor")
def uncovered_articles(actor: Actor, agent_id: str) -> list[Article]:
    """Those that no test's last chat used, and that have no draft yet."""
    covered = runs.coverage(actor, agent_id).keys() | {draft.article for draft in waiting(actor, agent_id)}
    return [article for article in agents.spec(actor, agent_id).articles if article.key not in covered]


@needs("editor")
def for_article(actor: Actor, agent_id: str, key: str, title: str) -> Proposal:
    """At once, so by rules. The title serves only if the article has been deleted."""
    spec = agents.spec(actor, agent_id)
    article = next((article for article in spec.articles if article.key == key), None)
    if article is None:
        name = tests.free_name(actor, agent_id, shorten(title, 80))
        return Proposal({"name": name, "script": [title]}, f'The article "{title}" is no longer there.')
    before = _checked_bodies(actor, agent_id).get(article.key, "")
    values = by_rules.from_article(article, spec.settings.language, before)
    return Proposal({**values, "name": tests.free_name(actor, agent_id, values["name"])}, _rule_origin(article))


@needs("editor")
def from_articles(actor: Actor, agent_id: str, keys: Sequence[str], *, use_model: bool) -> dict[str, str]:
    """Stores a draft for each article. Returns, by key, why any got none."""
    spec, before, wanted = agents.spec(actor, agent_id), _checked_bodies(actor, agent_id), set(keys)
    articles = [article for article in spec.articles if article.key in wanted]
    if not 1 <= len(articles) <= MOST_AT_ONCE:
        raise Invalid(f"Choose from 1 to {MOST_AT_ONCE} articles at a time.")
    earlier = {a.key: before[a.key] for a in articles if before.get(a.key, a.body) != a.body}
    made: dict[str, tuple[Test, str]] = {}
    causes: dict[str, str] = {}

    async def ask(model: Model, article: Article) -> None:
        try:
            test = await by_model.from_article(model, article, earlier.get(article.key, ""))
            made[article.key] = test, f'Written by {model.name}, from the article "{article.title}".'
        except (Undecided, RunStopped) as error:
            causes[article.key] = str(error)

    if use_model:
        jobs.with_services(actor.workspace, lambda services: together(ask(_author(services), a) for a in articles))
    else:
        for article in articles:
            values = by_rules.from_article(article, spec.settings.language, earlier.get(article.key, ""))
            if values["must_say"]:
                made[article.key] = Test.parse(values), _rule_origin(article)
            else:
                causes[article.key] = "It has no phrase that a test could require."
    in_order = [(article.key, *made[article.key]) for article in articles if article.key in made]
    with actor.db.transaction():
        new = [Draft(id=new_id(), test=test, origin=origin, article=key) for key, test, origin in in_order]
        drafts.add(actor.db, agent_id, new)
        actor.log(f'drafted {counted(len(new), "test")} for "{spec.settings.name}"')
    return causes


@needs("editor")
def from_chat(actor: Actor, agent_id: str, chat: Transcript, replace: Replacer, *, use_model: bool) -> Proposal:
    safe = as_sent(chat, replace)
    if not any(message.role == "customer" for message in safe):
        raise Invalid("This chat has no message from the customer.")
    if use_model:
        test = jobs.with_services(actor.workspace, lambda services: by_model.from_chat(_author(services), safe))
        values, origin = test.model_dump(), f"Written by {author(actor)}, from a real chat with stand-ins."
    else:
        values = by_rules.from_chat(safe)
        origin = f"{BY_RULES}: the customer's messages, with stand-ins. Under Must say, put what a right answer says."
    return Proposal({**values, "name": tests.free_name(actor, agent_id, values["name"])}, origin)


def as_sent(chat: Transcript, replace: Replacer) -> list[Message]:
    """All that is used of a real chat: the messages' text, with its stand-ins."""
    return [Message(role=message.role, text=replace(message.text)) for message in chat if message.text]


@needs("editor")
def accept(actor: Actor, agent_id: str, ids: Sequence[str]) -> list[SavedTest]:
    """All or nothing. A draft never replaces a test: if its name is taken, it gets a number."""
    with actor.db.transaction():
        chosen = _take(actor, agent_id, ids)
        names = tests.free_names(actor, agent_id, [draft.test.name for draft in chosen])
        named = [draft.test.but(name=name) for draft, name in zip(chosen, names, strict=True)]
        return tests.save_many(actor, agent_id, named)


@needs("editor")
def save_form(
    actor: Actor, agent_id: str, test: Test, opened: SavedTest | None, draft_id: str, set_aside: Test | None
) -> SavedTest:
    """Saves a test in place of the draft that it started as. `set_aside` becomes a draft that waits for a model."""
    with actor.db.transaction():
        drafts.remove(actor.db, agent_id, [draft_id])
        if set_aside:
            origin = f"Written by {actor.person.name}. It needs a model, so accept it once one is connected."
            drafts.add(actor.db, agent_id, [Draft(id=new_id(), test=set_aside, origin=origin)])
        return tests.save(actor, agent_id, test, opened)


@needs("editor")
def discard(actor: Actor, agent_id: str, ids: Sequence[str]) -> None:
    with actor.db.transaction():
        actor.log(f"discarded {counted(len(_take(actor, agent_id, ids)), 'draft')}")


def _take(actor: Actor, agent_id: str, ids: Sequence[str]) -> list[Draft]:
    wanted = set(ids)
    chosen = [draft for draft in drafts.waiting(actor.db, agent_id) if draft.id in wanted]
    if len(chosen) < len(wanted):
        raise Conflict("Someone else has accepted or discarded a draft meanwhile. Nothing was changed.")
    drafts.remove(actor.db, agent_id, ids)
    return chosen


def _author(services: Services) -> Model:
    return services.models(NoJournal()).playing("author")


def _checked_bodies(actor: Actor, agent_id: str) -> dict[str, str]:
    version = unchecked_since(actor.db, agents.get(actor, agent_id))
    return {article.key: article.body for article in agents.spec(actor, agent_id, version).articles}


def _rule_origin(article: Article) -> str:
    return f'{BY_RULES}: the title of "{article.title}" as the question, and a phrase from it as the answer.'
