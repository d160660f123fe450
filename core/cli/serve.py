"""`rehearsal` with no command: the dashboard."""

import socket
import sys
from argparse import Namespace
from errno import EADDRINUSE
from importlib import import_module

from core.cli.client import own_or_find_dashboard
from core.ownership import Dashboard
from core.paths import DASHBOARD, workspace_home
from core.records.errors import Conflict, Invalid


def serve(options: Namespace) -> int:
    workspace = own_or_find_dashboard(workspace_home())
    if isinstance(workspace, Dashboard):
        raise Conflict(f"This workspace's dashboard is already running, at {workspace.url}")
    with workspace:
        _refuse_if_taken(options.host, options.port)
        sys.path.insert(0, str(DASHBOARD))
        import_module("app").serve(workspace, options.host, options.port)
    return 0


def _refuse_if_taken(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        cause = "it is in use" if getattr(error, "errno", None) == EADDRINUSE else str(error)
        raise Invalid(f"Port {port} of {host} cannot be used: {cause}. Choose another with --port.") from None
