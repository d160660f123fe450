"""Watching a run from a terminal."""

import sys
from argparse import Namespace

from core.cli.client import Client
from core.cli.output import tell
from core.records.base import Json
from core.records.run import ModelChoice

_SECONDS_BETWEEN_LOOKS = 0.25


def run_options(options: Namespace) -> Json:
    """What `run` and `prompts` have in common, as the fields of `RunOptions`."""
    return {"repeat": options.repeat, "concurrency": options.concurrency, "models": ModelChoice.from_environment()}


def follow(client: Client, run: Json) -> None:
    """Shows a progress bar until the run ends. Ctrl-C cancels the run."""
    from tqdm import tqdm

    path = f"/runs/{run['id']}"
    # A log file gets a line now and then, not a moving bar.
    pause = 0.1 if sys.stderr.isatty() else 10
    layout = "{bar:30} {n_fmt} of {total_fmt}, {elapsed}"
    with tqdm(total=run["planned"], bar_format=layout, mininterval=pause, leave=False) as bar:
        try:
            while run["status"] == "running":
                run = client.call("GET", f"{path}/progress?wait={_SECONDS_BETWEEN_LOOKS}")
                bar.update(run["passed"] + run["failed"] + run["errors"] - bar.n)
        except KeyboardInterrupt:
            tell("Cancelling…")
            client.call("POST", f"{path}/cancel")
