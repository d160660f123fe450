"""How a command reaches the API: through the running dashboard, or by opening the workspace itself."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol
from urllib.parse import quote, urlsplit

from pydantic_core import to_json, to_jsonable_python

from core.cli.output import tell
from core.ownership import Dashboard, running_dashboard, try_to_own
from core.paths import workspace_home
from core.records.base import Json
from core.records.errors import RehearsalError

if TYPE_CHECKING:
    from core.workspace import Workspace


class Client(Protocol):
    def call(self, method: str, path: str, body: Json | None = None) -> Any:
        """`body` may hold records. A web page comes back as text."""


def step(name: str) -> str:
    """A name as one step of a path."""
    return quote(name, safe="", errors="replace")


@dataclass(frozen=True)
class InProcess:
    workspace: "Workspace"

    def call(self, method: str, path: str, body: Json | None = None) -> Any:
        from core.api import Page, dispatch
        from core.workspace import Actor

        answer = dispatch(Actor.local(self.workspace), method, path, body or {})
        return answer.html if isinstance(answer, Page) else to_jsonable_python(answer)


@dataclass(frozen=True)
class OverHttp:
    dashboard: Dashboard

    def call(self, method: str, path: str, body: Json | None = None) -> Any:
        # The standard client follows no redirect and asks no proxy, so the token goes nowhere else.
        from http.client import HTTPConnection, HTTPException, HTTPSConnection

        headers = {"Authorization": f"Bearer {self.dashboard.token}", "Content-Type": "application/json"}
        try:
            url = urlsplit(self.dashboard.url)
            opener = HTTPSConnection if url.scheme == "https" else HTTPConnection
            # A measurement may rightly take an hour; reading something never does.
            with closing(opener(url.netloc, timeout=120 if method == "GET" else None)) as connection:
                connection.request(method, f"{url.path.rstrip('/')}/api{path}", to_json(body or {}), headers)
                response = connection.getresponse()
                raw = response.read()
            if response.status == 200 and path.startswith("/reports/"):
                return raw.decode()
            answer = json.loads(raw)
        except (OSError, HTTPException, ValueError) as error:
            raise RehearsalError(f"No Rehearsal dashboard answers at {self.dashboard.url} ({error}).") from None
        if response.status != 200:
            raise RehearsalError(answer.get("error", f"The dashboard answered {response.status}."))
        return answer


def own_or_find_dashboard(home: Path) -> "Workspace | Dashboard":
    """Waits while another command has the workspace."""
    told = False
    while True:
        if lock := try_to_own(home):
            from core.workspace import Workspace

            return Workspace(home, lock)
        if dashboard := running_dashboard(home):
            return dashboard
        if not told:
            tell("Another rehearsal command is using this workspace. Waiting for it to finish…")
            told = True
        time.sleep(0.1)


@contextmanager
def connect() -> Iterator[Client]:
    if url := os.environ.get("REHEARSAL_URL"):
        yield OverHttp(Dashboard(url, os.environ.get("REHEARSAL_TOKEN", "").strip()))
    elif isinstance(found := own_or_find_dashboard(workspace_home()), Dashboard):
        yield OverHttp(found)
    else:
        with found:
            yield InProcess(found)
