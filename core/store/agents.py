"""Agents and their versions. An article is stored once, however many versions hold it."""

from collections.abc import Sequence
from functools import lru_cache
from weakref import WeakValueDictionary

from core.records.agent import AgentSpec
from core.records.article import MAX_ARTICLES, Article
from core.records.base import digest, new_id, now
from core.records.errors import NotFound
from core.records.saved import SavedAgent, Version
from core.store.database import AMONG, Database, among, until_edited

_in_memory: WeakValueDictionary[str, Article] = WeakValueDictionary()


@until_edited
def current(db: Database) -> Sequence[SavedAgent]:
    sql = """SELECT agents.id, version, checked_version, settings FROM agents
             JOIN versions ON agent_id = agents.id AND number = version WHERE NOT deleted ORDER BY agents.id"""
    return db.records(SavedAgent, sql)


def get(db: Database, agent_id: str) -> SavedAgent:
    if agent := next((agent for agent in current(db) if agent.id == agent_id), None):
        return agent
    raise NotFound("This agent has been deleted.")


def create(db: Database, spec: AgentSpec, author: str, note: str) -> str:
    agent_id = new_id()
    with db.transaction():
        db.insert("agents", [{"id": agent_id, "version": 0, "deleted": False}])
        add_version(db, agent_id, spec, author, note)
    return agent_id


def add_version(db: Database, agent_id: str, spec: AgentSpec, author: str, note: str) -> None:
    articles = {_hash(article): article for article in spec.articles}
    with db.transaction():
        stored = {
            row["hash"] for row in db.rows(f"SELECT hash FROM articles WHERE hash IN {AMONG}", among([*articles]))
        }
        db.insert("articles", [{"hash": key, **articles[key].as_json()} for key in articles.keys() - stored])
        number = db.value("UPDATE agents SET version = version + 1 WHERE id = ? RETURNING version", agent_id)
        version = Version(number=number, author=author, note=note, created_at=now()).as_json()
        contents = {"settings": spec.settings.as_json(), "article_hashes": list(articles)}
        db.insert("versions", [{"id": new_id(), "agent_id": agent_id, **version, **contents}])


@lru_cache(maxsize=MAX_ARTICLES)
def _hash(article: Article) -> str:
    return digest([article.id, article.title, article.body])


def versions(db: Database, agent_id: str) -> list[Version]:
    sql = "SELECT number, author, note, created_at FROM versions WHERE agent_id = ? ORDER BY number DESC"
    return db.records(Version, sql, agent_id)


def spec(db: Database, agent_id: str, number: int) -> AgentSpec:
    """Any version, of a deleted agent too."""
    version_id = db.value("SELECT id FROM versions WHERE agent_id = ? AND number = ?", agent_id, number)
    if version_id is None:
        raise NotFound(f"This agent has no version {number}.")
    return _spec(db, version_id)


@lru_cache(maxsize=32)
def _spec(db: Database, version_id: str) -> AgentSpec:
    [version] = db.rows("SELECT settings, article_hashes FROM versions WHERE id = ?", version_id)
    articles = articles_by_hash(db, version["article_hashes"])
    return AgentSpec(settings=version["settings"], articles=tuple(map(articles.__getitem__, version["article_hashes"])))


def articles_by_hash(db: Database, hashes: Sequence[str]) -> dict[str, Article]:
    """Versions share their articles in memory as they do on disk, so a new version reads only what it changed."""
    found = {key: article for key in hashes if (article := _in_memory.get(key))}
    unread = [key for key in hashes if key not in found]
    for row in db.rows(f"SELECT * FROM articles WHERE hash IN {AMONG}", among(unread)):
        key = row.pop("hash")
        found[key] = _in_memory[key] = Article.model_validate(row)
    return found


def mark_checked(db: Database, agent_id: str, version: int) -> None:
    db.execute("UPDATE agents SET checked_version = greatest(checked_version, ?) WHERE id = ?", version, agent_id)


def delete(db: Database, agent_id: str) -> None:
    db.execute("UPDATE agents SET deleted = true WHERE id = ?", agent_id)
