"""The `rehearsal` command: a client of the API, over HTTP or in-process."""

import gc
import os
import sys
from collections.abc import Sequence
from io import TextIOWrapper
from pkgutil import resolve_name

from core.cli.parser import build_parser
from core.records.errors import RehearsalError

NOTHING_RAN = 2
INCOMPLETE = 3


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    try:
        # Named in the parser and imported only now, so that --help is instant.
        return int(resolve_name(options.command)(options))
    except RehearsalError as error:
        print(error, file=sys.stderr)
        return NOTHING_RAN
    except OSError as error:
        print(f"{error.filename or 'A file'} cannot be used: {error.strerror}.", file=sys.stderr)
        return NOTHING_RAN
    except KeyboardInterrupt:
        return INCOMPLETE


def script() -> None:
    """The console script: `main`, in a Python set up for a short, busy process."""
    # Imports make many objects and no garbage, so collecting at the usual pace only slows the start.
    gc.set_threshold(200_000, 20, 20)
    # The thread that commits answers would otherwise wait 5 ms for its turn, several times a commit.
    sys.setswitchinterval(0.0005)
    # Looking for plugins reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # A pipe may not take every alphabet, and that must not cost a run its report.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="replace")
    status = main()
    gc.freeze()
    sys.exit(status)
