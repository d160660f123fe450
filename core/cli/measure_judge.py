"""`measure judge`."""

from argparse import Namespace
from pathlib import Path

from core.cli import INCOMPLETE
from core.cli.client import connect
from core.cli.output import first_few, say, say_json
from core.files import Problems, Upload, read_chats
from core.judge.measure import MOST_CHATS, LabelledChat, Measurement
from core.records.errors import Invalid
from core.records.run import ModelChoice
from core.records.text import counted, shorten


def measure(options: Namespace) -> int:
    request = {"chats": _read(options.file), "models": ModelChoice.from_environment()}
    with connect() as client:
        result = Measurement.parse(client.call("POST", "/judge/measure", request))
    counts = result.counts
    if options.json:
        shares = {"agreement": counts.share, "fail_recall": counts.fail_recall, "kappa": counts.kappa}
        say_json({**shares, "errors": counts.errors, **result.as_json()})
    else:
        _say(result)
    return INCOMPLETE if counts.errors else 0


def _read(file: Path) -> list[LabelledChat]:
    chats = read_chats(upload := Upload.from_path(file))
    if len(chats) > MOST_CHATS:
        raise Invalid(f"{upload.name} holds {len(chats):,} chats; the limit is {MOST_CHATS:,}.")
    problems, labelled = Problems(upload.name), []
    for chat in chats:
        with problems.at(chat.place):
            if not (assertions := chat.extras.get("assertions")) or not _are_objects(assertions):
                raise Invalid('This chat needs "assertions": a list, each with its "text" and "met".')
            labelled.append(
                LabelledChat.parse({"id": chat.id, "transcript": chat.transcript, "assertions": assertions})
            )
    problems.raise_if_any()
    return labelled


def _are_objects(items: object) -> bool:
    return isinstance(items, list) and all(isinstance(item, dict) for item in items)


def _say(result: Measurement) -> None:
    counts = result.counts
    assertions = counted(counts.compared + counts.errors, "assertion")
    say(f"{result.model} on {assertions} in {counted(result.chats, 'chat')}")
    for name, figure in counts.figures.items():
        say(f"{name}: {figure}")
    if counts.errors:
        say(f"{counted(counts.errors, 'assertion')} could not be decided, and counted in no share.")
    for mistake in first_few(result.mistakes):
        kind = {True: "Missed", False: "False alarm", None: "Undecided"}[mistake.judged]
        say(f'  {kind} in {mistake.chat}: "{shorten(mistake.assertion, 70)}" {shorten(mistake.reason, 160)}')
