"""How often search finds the right article."""

import asyncio
from collections.abc import Sequence

from pydantic import Field

from core.knowledge.index import Index
from core.records.article import Article
from core.records.base import Record, Text
from core.records.errors import Invalid
from core.records.text import counted, fold

# Enough to reach a third article behind two long ones.
_PASSAGES = 200


class Question(Record):
    question: Text = Field(min_length=1)
    article: Text = Field(min_length=1)
    """The title of the article that answers it."""


class Miss(Question):
    found: tuple[str, ...]
    """The first three articles' titles."""


class SearchScore(Record):
    questions: int
    top1: float
    top3: float
    misses: tuple[Miss, ...]
    """The questions whose article did not come first."""


async def measure_search(index: Index, articles: Sequence[Article], questions: Sequence[Question]) -> SearchScore:
    _check(articles, questions)
    misses = []
    for asked in questions:
        # A keyword search never waits, and runs share this event loop.
        await asyncio.sleep(0)
        titles = {found.article: found.title for found in await index.search(asked.question, _PASSAGES)}
        first = tuple(titles.values())[:3]
        if not first or fold(first[0]) != fold(asked.article):
            misses.append(Miss(question=asked.question, article=asked.article, found=first))
    lost = [miss for miss in misses if fold(miss.article) not in map(fold, miss.found)]
    total = len(questions)
    return SearchScore(
        questions=total, top1=(total - len(misses)) / total, top3=(total - len(lost)) / total, misses=tuple(misses)
    )


def _check(articles: Sequence[Article], questions: Sequence[Question]) -> None:
    """A misspelt title would otherwise count against the search."""
    if not questions:
        raise Invalid("There are no questions to measure with.")
    titles = {fold(article.title) for article in articles}
    if unknown := [asked.article for asked in questions if fold(asked.article) not in titles]:
        raise Invalid(
            f'The agent has no article titled "{unknown[0]}". '
            f"The article is missing for {counted(len(unknown), 'question')} in all."
        )
