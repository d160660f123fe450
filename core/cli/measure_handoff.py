"""`measure handoff`."""

from argparse import Namespace

from core.cli import INCOMPLETE
from core.cli.client import connect
from core.cli.folders import agent_folder
from core.cli.output import first_few, say, say_json
from core.files import Upload, read_rows
from core.handoff.measure import Labelled, Measurement
from core.records.outcome import percent
from core.records.run import ModelChoice
from core.records.text import counted, shorten


def measure(options: Namespace) -> int:
    folder = agent_folder(options.agent)
    request = {
        "agent": folder.spec.settings if folder else options.agent,
        "messages": read_rows(Upload.from_path(options.file), Labelled),
        "models": ModelChoice.from_environment(),
    }
    with connect() as client:
        result = Measurement.parse(client.call("POST", "/handoffs/measure", request))
    if options.json:
        say_json(result.as_json())
    else:
        _say(result)
    return INCOMPLETE if result.errors else 0


def _say(result: Measurement) -> None:
    def share(rate: float, label: str) -> str:
        return f"{percent(rate)}, {round(rate * result.judged[label]):,} of {result.judged[label]:,}"

    for trigger, rate in result.recall.items():
        say(f"Caught as {trigger}: {share(rate, trigger)}")
    if result.needless_rate is not None:
        say(f"Needless handoffs: {share(result.needless_rate, 'none')}")
    if result.errors:
        say(f"{counted(result.errors, 'message')} could not be decided, and counted in no share.")
    say(f"Decided by {result.model or 'phrases and examples alone'}, in {result.milliseconds_a_message} ms a message.")
    for mistake in first_few(result.mistakes):
        got = f"got {mistake.got}" if mistake.got else mistake.error
        say(f'  "{shorten(mistake.text, 70)}": expected {mistake.expected}; {got}')
