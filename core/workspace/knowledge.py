"""An agent's articles: which of them the tests reach, what a question finds, and uploads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.agents import Services
from core.agents.llm import PASSAGES_A_REPLY
from core.files import ArticleChanges, compare_articles, without_html
from core.knowledge import build_index
from core.records.agent import AgentSpec
from core.records.article import MAX_ARTICLES, Article, Passage
from core.records.change import Edit
from core.records.errors import Conflict
from core.records.text import counted, fold
from core.workspace import agents, jobs, runs
from core.workspace.access import Actor, needs


@dataclass(frozen=True)
class CoveredArticle:
    article: Article
    tests: tuple[str, ...]
    """The names of those whose latest judged chat was given it."""


@dataclass(frozen=True)
class Coverage:
    articles: tuple[CoveredArticle, ...]
    """By title."""
    unknown: str
    """Why it cannot be told which articles the tests reach, if it cannot."""

    @property
    def sentence(self) -> str:
        reached, total = sum(bool(covered.tests) for covered in self.articles), len(self.articles)
        if self.unknown:
            return self.unknown
        if reached == total:
            return "Your tests reach every article."
        return f"Your tests reach {reached:,} of {counted(total, 'article')}."

    def matching(self, words: str, *, untested_only: bool = False) -> list[CoveredArticle]:
        """Those that have all of these words, the ones with them in the title first."""
        wanted = fold(words).split()

        def has_all(*texts: str) -> bool:
            return all(any(word in _folded(text) for text in texts) for word in wanted)

        chosen = (covered for covered in self.articles if not (untested_only and covered.tests))
        found = (covered for covered in chosen if has_all(covered.article.title, covered.article.body))
        return sorted(found, key=lambda covered: not has_all(covered.article.title))

    def named(self, title: str, article_id: str = "") -> CoveredArticle | None:
        """An id, which tells apart articles that share a title, counts for more than the title."""
        if article_id:
            return next((covered for covered in self.articles if covered.article.id == article_id), None)
        namesakes = [covered for covered in self.articles if _folded(covered.article.title) == fold(title)]
        exact = (covered for covered in namesakes if not covered.article.id)
        return next(exact, namesakes[0] if namesakes else None)


# Each search goes through every article, and few of them change between two searches.
_folded = lru_cache(maxsize=2 * MAX_ARTICLES)(fold)


@needs("viewer")
def coverage(actor: Actor, agent_id: str) -> Coverage:
    spec, reached = agents.spec(actor, agent_id), runs.coverage(actor, agent_id)
    outside = spec.settings.runs_elsewhere

    def covered(article: Article) -> CoveredArticle:
        # An outside bot names its sources by title.
        return CoveredArticle(article, tuple(reached.get(_folded(article.title) if outside else article.key, ())))

    unknown = ""
    if not reached and not runs.latest_whole(actor, agent_id):
        unknown = "Run the tests to see which articles they reach."
    elif not reached and outside:
        unknown = "This bot does not name its sources, so which articles the tests reach is unknown."
    by_title = sorted(spec.articles, key=lambda article: _folded(article.title))
    return Coverage(tuple(map(covered, by_title)), unknown)


@needs("viewer")
def found_by(actor: Actor, agent_id: str, question: str) -> list[Passage]:
    """What the agent would be given if a chat began with this question, best first."""
    spec = agents.spec(actor, agent_id)
    if spec.settings.search == "hybrid" and spec.settings.embedding_model:
        actor.require("editor", "try a search that calls the model endpoint")

    async def search(services: Services) -> list[Passage]:
        index = await build_index(spec, services.embedders)
        return await index.search(question, PASSAGES_A_REPLY)

    return jobs.with_services(actor.workspace, search)


@needs("editor")
def preview_upload(actor: Actor, agent_id: str, uploaded: Sequence[Article]) -> ArticleChanges:
    return compare_articles(agents.spec(actor, agent_id).articles, uploaded)


@needs("editor")
def apply_upload(
    actor: Actor, agent_id: str, changes: ArticleChanges, note: str = "Uploaded", *, remove_missing: bool
) -> list[Edit]:
    """One version, with exactly what the preview showed."""
    removed = changes.missing if remove_missing else ()
    with actor.db.transaction():
        current = {article.key: article for article in agents.spec(actor, agent_id).articles}
        touched = [old for old in (*dict(changes.changed), *removed) if current.get(old.key) != old]
        touched += [new for new in changes.added if new.key in current]
        if touched:
            raise Conflict(f'Someone else changed "{touched[0].title}" meanwhile. Nothing was saved.')
        put = [*(new for _, new in changes.changed), *changes.added]
        return agents.update_articles(actor, agent_id, put, [article.key for article in removed], note)


@needs("editor")
def receive(actor: Actor, agent_id: str, sent: Sequence[Article], note: str, *, remove_missing: bool) -> list[Edit]:
    """An upload without a preview, as a help centre's webhook sends it. Bodies may be HTML."""
    articles = [{**dict(article), "body": without_html(article.body)} for article in sent]
    distinct = AgentSpec.parse({"settings": agents.get(actor, agent_id).settings, "articles": articles}).articles
    changes = preview_upload(actor, agent_id, distinct)
    return apply_upload(actor, agent_id, changes, note, remove_missing=remove_missing)
