"""Seeing a run of any kind through, from a terminal."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from threading import RLock

from core.cli import INCOMPLETE, NOTHING_RAN
from core.cli.client import Client
from core.cli.output import JunitCase, say, say_json, tell, write_junit
from core.records.base import Json
from core.records.run import ModelChoice

_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_TO_FIRST_CALLS = 0.5


def run_options(options: Namespace) -> Json:
    """What `run` and `prompts` have in common, as the fields of `RunOptions`."""
    return {"repeat": options.repeat, "concurrency": options.concurrency, "models": ModelChoice.from_environment()}


def finish(
    client: Client,
    started: Json,
    options: Namespace,
    in_words: Callable[[Json], Iterable[str]],
    notice: Callable[[], str] | None = None,
) -> Json:
    """Waits for the run to end, then prints it and returns it.

    `notice` is worked out and shown while the first answers are awaited, so that it delays nothing.
    """
    _follow(client, started, notice)
    finished: Json = client.call("GET", f"/runs/{started['id']}")
    if options.json:
        say_json(finished)
    else:
        say("\n".join(in_words(finished)))
    return finished


def save_junit(file: Path, name: str, run: Json, cases: Iterable[JunitCase]) -> None:
    cut_short = [JunitCase("The whole run", "error", run["headline"])] * (run["status"] != "finished")
    write_junit(file, name, [*cases, *cut_short])


def exit_status(run: Json) -> int:
    if run["below_pass_mark" if run["job"] == "prompts" else "failed"]:
        return 1
    if run["stop_reason"] and not run["passed"] + run["failed"]:
        return NOTHING_RAN
    return 0 if run["complete"] else INCOMPLETE


def _follow(client: Client, run: Json, notice: Callable[[], str] | None) -> None:
    """Shows a progress bar until the run ends. Ctrl-C cancels the run."""
    from tqdm import tqdm

    # Its own lock is for several processes, and slow to make.
    tqdm.set_lock(RLock())
    path = f"/runs/{run['id']}"
    # A log file gets a line now and then, not a moving bar.
    pause = 0.1 if sys.stderr.isatty() else 10
    layout = "{bar:30} {n_fmt} of {total_fmt}, {elapsed}"
    with tqdm(total=run["planned"], bar_format=layout, mininterval=pause, leave=False) as bar:
        try:
            while run["status"] == "running":
                run = client.call("GET", f"{path}/progress?wait={_SECONDS_BETWEEN_LOOKS}")
                bar.update(run["passed"] + run["failed"] + run["errors"] - bar.n)
                if notice and run["status"] == "running" and bar.format_dict["elapsed"] > _SECONDS_TO_FIRST_CALLS:
                    bar.write(notice(), sys.stderr)
                    notice = None
        except KeyboardInterrupt:
            tell("Cancelling…")
            client.call("POST", f"{path}/cancel")
