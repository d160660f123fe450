"""Measures the handoff triggers with no language model, on public data.

python -m tests.bench.handoff scope FOLDER     examples.csv (text) and scope.csv (text, expected)
python -m tests.bench.handoff phrases FILE     JSON Lines of user_message and label
"""

import asyncio
import csv
import json
import random
import statistics
import sys
import time
from pathlib import Path

from core.handoff import Triggers
from core.handoff.measure import Labelled, measure
from core.llm.embeddings import Embedders
from core.records.handoff import HandoffSettings

LABELS = {"asks_for_human": "requested", "negative_reaction": "dissatisfaction"}


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


async def measured(messages, **settings):
    embedder = Embedders().local("en")
    triggers = await Triggers.prepare(HandoffSettings.parse(settings), "en", embedder, has_model=False)
    started = time.process_time()
    result = await measure(triggers.using(None), messages)
    return result, 1000 * (time.process_time() - started) / len(messages)


def show(result, cpu):
    print(result.model_dump_json(exclude={"mistakes"}), f"{cpu:.2f} ms of CPU a message")


async def scope(folder):
    examples = [row["text"] for row in rows(folder / "examples.csv")]
    messages = [Labelled.parse(row) for row in rows(folder / "scope.csv")]
    show(*await measured(messages, scope_examples=examples))
    for count in (10, 50):
        draws = [random.Random(seed).sample(examples, count) for seed in range(3)]
        results = [(await measured(messages, scope_examples=draw))[0] for draw in draws]
        recall = statistics.mean(result.recall["out_of_scope"] for result in results)
        needless = statistics.mean(result.needless_rate for result in results)
        print(f"{count} examples, mean of 3 draws: caught {recall:.1%}, needless {needless:.1%}")


async def phrases(path):
    lines = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    messages = [
        Labelled(text=line["user_message"], expected=LABELS.get(line["label"], "none"))
        for line in lines
        if line["label"] in (*LABELS, "none")
    ]
    show(*await measured(messages, dissatisfaction=True))


if __name__ == "__main__":
    asyncio.run({"scope": scope, "phrases": phrases}[sys.argv[1]](Path(sys.argv[2])))
