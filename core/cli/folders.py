"""`import` and `export`."""

from argparse import Namespace
from pathlib import Path

from core.cli.client import Client, connect, step
from core.cli.output import say, tell
from core.files import read_agent_folder, write_agent_folder
from core.records.folder import AgentFolder
from core.records.text import counted, listed


def folder_named(argument: str, marker: str) -> Path | None:
    """Whether an AGENT|FOLDER argument means a folder. `marker` is the file that such a folder holds."""
    path = Path(argument)
    looks_like_one = argument.startswith((".", "/", "~")) or argument.endswith(("/", "\\"))
    return (
        path if looks_like_one or any(path.glob(f"{marker}.y*ml")) or (path.is_dir() and len(path.parts) > 1) else None
    )


def agent_folder(argument: str) -> AgentFolder | None:
    path = folder_named(argument, "agent")
    return read_agent_folder(path) if path else None


def import_agent(client: Client, folder: AgentFolder, *, overwrite: bool = False) -> str:
    """Returns the agent's name."""
    for notice in folder.notices:
        tell(notice)
    imported = client.call("POST", "/agents", {"folder": folder, "overwrite": overwrite})
    made = f"version {imported['version']}" if imported["new_version"] else "no change to the agent"
    tell(f'Imported "{imported["agent"]}": {made}, {counted(imported["tests_changed"], "test")} new or changed.')
    if imported["articles_removed"]:
        tell(f"Articles removed: {listed(imported['articles_removed'])}.")
    return str(imported["agent"])


def import_folder(options: Namespace) -> int:
    if any(options.folder.glob("suite.y*ml")):
        from core.cli.prompts import import_suite_folder

        return import_suite_folder(options)
    folder = read_agent_folder(options.folder)
    with connect() as client:
        import_agent(client, folder, overwrite=options.overwrite)
    return 0


def export_folder(options: Namespace) -> int:
    with connect() as client:
        folder = AgentFolder.parse(client.call("GET", f"/agents/{step(options.agent)}"))
    write_agent_folder(folder, options.folder)
    articles, tests = counted(len(folder.spec.articles), "article"), counted(len(folder.tests), "test")
    say(f"Wrote {articles} and {tests} to {options.folder}.")
    return 0
