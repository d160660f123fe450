"""Search quality and indexing time.

    python -m tests.bench.search [FOLDER:LANGUAGE ...]

Each folder has articles.csv (title, body) and questions.csv (question, article).
"""

import asyncio
import csv
import itertools
import random
import sys
import time
from pathlib import Path

from core.knowledge import build_index
from core.knowledge.measure import Question, measure_search
from core.llm.embeddings import Embedders
from core.records.agent import AgentSpec
from core.records.errors import RunStopped
from tests.fakes.embeddings import MemoryCache


def spec_of(articles, **settings):
    return AgentSpec.parse({"settings": {"name": "bench", **settings}, "articles": articles})


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


async def quality(folder, language):
    questions = [Question.parse(row) for row in rows(folder / "questions.csv")]
    for search in ("keywords", "hybrid"):
        spec = spec_of(rows(folder / "articles.csv"), language=language, search=search)
        try:
            score = await measure_search(await build_index(spec, Embedders()), spec.articles, questions)
        except RunStopped as error:
            print(f"{folder.name}, {search}: {error}")
        else:
            print(f"{folder.name}, {search}: first {score.top1:.1%}, in three {score.top3:.1%}")


def invented_articles(count, words):
    """Words are drawn as in real text: a few very often, most seldom."""
    chance = random.Random(f"{count} {words}")
    vocabulary = ["".join(chance.choices("aeioubdlmnprst", k=chance.randint(2, 9))) for _ in range(30_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))

    def sentence():
        return " ".join(chance.choices(vocabulary, cum_weights=weights, k=10)) + "."

    return [
        {"id": str(number), "title": sentence(), "body": " ".join(sentence() for _ in range(words // 10))}
        for number in range(count)
    ]


async def timed(label, work):
    wall, processor = time.perf_counter(), time.process_time()
    result = await work
    print(f"  {label}: {time.perf_counter() - wall:.3f} s, {time.process_time() - processor:.3f} s of CPU")
    return result


async def speed(count, words, search):
    print(f"{count:,} articles of {words} words, {search}")
    articles, embedders = invented_articles(count, words), Embedders(cache=MemoryCache())
    await timed("first index", build_index(spec_of(articles, search=search), embedders))
    await timed("unchanged", build_index(spec_of(articles, search=search), embedders))
    articles[7]["body"] += " One more sentence."
    index = await timed("after one edit", build_index(spec_of(articles, search=search), embedders))
    searches = (index.search(article["title"], 4) for article in articles[:100])
    await timed("100 searches", asyncio.gather(*searches))


async def main(sets):
    for folder, _, language in (each.rpartition(":") for each in sets):
        await quality(Path(folder), language)
    for case in (
        (200, 200, "keywords"),
        (2000, 200, "keywords"),
        (2000, 800, "keywords"),
        (20_000, 200, "keywords"),
        (2000, 200, "hybrid"),
    ):
        await speed(*case)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
