"""The dashboard: the sign-in gate, navigation, API routes, start and stop. `rehearsal` launches it."""

import os
import threading
import tomllib
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.middleware import Middleware

from core.api.browser import SecurityHeaders, session_route
from core.api.http import api_routes
from core.ownership import Dashboard, announce_dashboard
from core.records.errors import RehearsalError
from core.workspace import Workspace, sign_in, startup
from pages import welcome
from pages.parts import navigation, session, text
from pages.parts.screens import SCREENS

HERE = Path(__file__).parent
_LOOPBACK = ["localhost", "127.0.0.1", "::1"]
_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def main(workspace: Workspace) -> None:
    st.set_page_config(page_icon=navigation.ICON, layout="wide")
    text.load_style()
    screen = navigation.chosen_screen()
    if session.finish_signing_in():
        return
    actor = session.actor(workspace)
    if actor is None or welcome.LINK in st.query_params:
        welcome.draw(workspace)
    else:
        navigation.draw(actor, screen)


def show_error(error: Exception) -> bool:
    unexpected = (
        "Something went wrong on this screen. Reload the page to go on. Unsaved tests, articles and edits on the "
        "Agent screen are kept; copy anything else that you typed first."
    )
    st.error(text.md(str(error)) if isinstance(error, RehearsalError) else unexpected)
    return True


def serve(workspace: Workspace, host: str, port: int) -> None:
    reachable = _EVERYWHERE.get(host, host)
    url = f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
    public_url = os.environ.get("REHEARSAL_PUBLIC_URL", "").rstrip("/")

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        # Closed here, because a signal ends the process as soon as the server has stopped.
        with workspace:
            startup.start_serving(workspace)
            announce_dashboard(workspace.home, Dashboard(url, workspace.local_token))
            print(f"Rehearsal is running at {public_url or url}", flush=True)
            if token := sign_in.owner_link(workspace):
                link = f"{public_url or url}/?{welcome.LINK}={token}"
                print(f"Create the owner's account with this one-time link:\n\n  {link}\n", flush=True)
            threading.Thread(target=_import_ahead, name="imports", daemon=True).start()
            yield

    # Before any thread starts: Plotly would take a half-imported pandas from a screen that is loading it.
    for module in ("pandas", "pyarrow"):
        import_module(module)

    def draw() -> None:
        main(workspace)

    # Given a script's path instead of a function, Streamlit would serve pages/ to anyone.
    app = st.App(
        draw,
        routes=[*api_routes(workspace), session_route(workspace)],
        middleware=[Middleware(SecurityHeaders)],
        lifespan=lifespan,
        on_script_error=show_error,
    )
    app.run(config=_config(host, port, public_url))


def _import_ahead() -> None:
    """So that the first run and the first look at each screen do not wait for these."""
    screens = [f"pages.{name}" for name in SCREENS]
    for module in (*screens, "genai_prices.data", "core.llm.sdk", "aiohttp"):
        import_module(module)


def _config(host: str, port: int, public_url: str) -> dict[str, Any]:
    # A console script does not find this file by itself.
    config = dict(_flattened(tomllib.loads((HERE / ".streamlit" / "config.toml").read_text(encoding="utf-8"))))
    config |= {"server.address": host, "server.port": port}
    public_host = urlsplit(public_url).hostname
    # Left unset, Streamlit would ask an outside service for this machine's address.
    config["browser.serverAddress"] = public_host or "localhost"
    if host in _LOOPBACK or public_host:
        config["server.allowedHosts"] = [*_LOOPBACK, public_host or host]
    return config


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        yield from (_flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)])
