"""Reading an agent's versions. They are made and restored in `agents`."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.records.agent import AgentSpec
from core.records.article import Article
from core.records.change import Edit
from core.records.text import fold
from core.runs.edits import edits_between, text_of
from core.store import agents, versions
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
def what_became_of(actor: Actor, agent_id: str, article: Article) -> Article | None:
    """An earlier article as it is now, unless it was deleted. Without an id, only the versions show a renaming."""
    history, steps = agents.versions(actor.db, agent_id), []
    for version in history[:-1]:
        [(before, after)] = versions.differences(actor.db, agent_id, [(version.number - 1, version.number)])
        steps.append((before.articles, after.articles, not version.note))
        if article in before.articles:
            break
    for old, new, in_the_editor in reversed(steps):
        if article in old:
            article = new[0] if in_the_editor and len(old) == len(new) == 1 else _successor(article, old, new)
    return next((a for a in agents.spec(actor.db, agent_id, history[0].number).articles if a.key == article.key), None)


def _successor(article: Article, old: Sequence[Article], new: Sequence[Article]) -> Article:
    """An upload may give an article an id or another title. Without a successor, it stays as it last was."""
    known = {each.key for each in old}
    added = [each for each in new if each.key not in known and not article.id]
    alike = [each for each in added if fold(each.title) == fold(article.title) or each.body == article.body]
    return next((each for each in new if each.key == article.key), alike[0] if alike else article)
