"""`measure search`."""

from argparse import Namespace

from core.cli.client import connect
from core.cli.folders import agent_folder
from core.cli.output import first_few, say, say_json
from core.files import Upload, read_rows
from core.knowledge.measure import Question, SearchScore
from core.records.outcome import percent
from core.records.run import ModelChoice
from core.records.text import shorten


def measure(options: Namespace) -> int:
    folder = agent_folder(options.agent)
    request = {
        "agent": folder.spec if folder else options.agent,
        "questions": read_rows(Upload.from_path(options.file), Question),
        "models": ModelChoice.from_environment(),
    }
    with connect() as client:
        score = SearchScore.parse(client.call("POST", "/search/measure", request))
    if options.json:
        say_json(score.as_json())
    else:
        _say(score)
    return 0


def _say(score: SearchScore) -> None:
    for place, share in (("first", score.top1), ("among the first three", score.top3)):
        say(f"Right article {place}: {percent(share)}, {round(share * score.questions):,} of {score.questions:,}")
    for miss in first_few(score.misses):
        found = f'"{shorten(miss.found[0], 60)}"' if miss.found else "nothing"
        say(f'  "{shorten(miss.question, 70)}": expected "{shorten(miss.article, 60)}"; found {found}')
