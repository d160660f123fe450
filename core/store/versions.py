"""Differences between versions, without reading the articles that they share."""

from collections.abc import Sequence

from core.records.agent import AgentSettings, AgentSpec
from core.records.errors import NotFound
from core.store.agents import articles_by_hash
from core.store.database import Database


def differences(db: Database, agent_id: str, pairs: Sequence[tuple[int, int]]) -> list[tuple[AgentSpec, AgentSpec]]:
    """Both versions of each pair, each with only the articles that the other lacks."""
    numbers = sorted({number for pair in pairs for number in pair})
    sql = "SELECT number, settings, article_hashes FROM versions WHERE agent_id = ? AND number IN ?"
    stored = {row["number"]: row for row in db.rows(sql, agent_id, numbers)}
    if missing := set(numbers) - stored.keys():
        raise NotFound(f"This agent has no version {min(missing)}.")
    held = {number: set(row["article_hashes"]) for number, row in stored.items()}
    wanted = [key for old, new in pairs for key in held[old] ^ held[new]]
    articles = articles_by_hash(db, wanted)

    def without(number: int, other: int) -> AgentSpec:
        own = tuple(articles[key] for key in stored[number]["article_hashes"] if key not in held[other])
        return AgentSpec(settings=AgentSettings.model_validate(stored[number]["settings"]), articles=own)

    return [(without(old, new), without(new, old)) for old, new in pairs]
