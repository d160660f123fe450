"""Every command and option. Each names the function that carries it out."""

from argparse import ArgumentParser, ArgumentTypeError, _SubParsersAction
from pathlib import Path
from typing import TypeAlias

Commands: TypeAlias = "_SubParsersAction[ArgumentParser]"

_ROLES = ("viewer", "editor", "admin", "owner")
_EXIT = "Exit status: 0 all passed; 1 something failed; 2 nothing ran; 3 no failure, but errors or a cancelled run."


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="rehearsal",
        description="Tells a support team whether their chatbot still works. With no command, starts the dashboard.",
        epilog=_EXIT,
    )
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: this computer only)")
    parser.add_argument("--port", type=int, default=8501, help="default: 8501")
    parser.set_defaults(command="core.cli.serve:serve")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    _agent_commands(commands)
    _prompt_commands(commands)
    _measure_commands(_group(commands, "measure", "measure search, handoff or the judge on labelled data"))
    _backup_commands(commands)
    _user_commands(_group(commands, "users", "manage accounts"))
    return parser


def _agent_commands(commands: Commands) -> None:
    run = _command(commands, "run", "run:run", "run an agent's tests", json=True)
    run.add_argument("agent", metavar="AGENT|FOLDER", help="a folder is imported first")
    run.add_argument("--test", action="append", metavar="NAME", help="only this test; may be given again")
    run.add_argument(
        "--changed", action="store_true", help="check changes: skip what cannot have changed, confirm what has"
    )
    run.add_argument("--note", default="", metavar="TEXT", help="what changed inside a bot that runs elsewhere")
    run.add_argument("--html", type=_file_to_write, metavar="FILE", help="write the report as one web page")
    _run_options(run, repeat=1)

    load = _command(commands, "import", "folders:import_folder", "import an agent or a prompt suite")
    load.add_argument("folder", type=Path, metavar="FOLDER")
    load.add_argument("--overwrite", action="store_true", help="undo edits made in the dashboard since the last import")

    export = _command(commands, "export", "folders:export_folder", "write an agent as a folder")
    export.add_argument("agent", metavar="AGENT")
    export.add_argument("folder", type=Path, metavar="FOLDER")

    for name, summary in (("history", "list an agent's runs, newest first"), ("resume", "finish an interrupted run")):
        _command(commands, name, f"run:{name}", summary, json=True).add_argument("agent", metavar="AGENT")


def _prompt_commands(commands: Commands) -> None:
    prompts = _command(commands, "prompts", "prompts:run_suite", "run a prompt suite", json=True)
    prompts.add_argument("suite", metavar="SUITE|FOLDER", help="a folder is imported first")
    prompts.add_argument("--holdout", action="store_true", help="validate the last version on the held-out cases")
    _run_options(prompts, repeat=3)


def _measure_commands(commands: Commands) -> None:
    for name, file, summary in (
        ("search", "QUESTIONS.csv", "how often search finds the right article"),
        ("handoff", "MESSAGES.csv", "how often each trigger fires when it should"),
        ("judge", "CHATS.jsonl", "how often the judge agrees with known verdicts"),
    ):
        measure = _command(commands, name, f"measure_{name}:measure", summary, json=True)
        if name != "judge":
            measure.add_argument("agent", metavar="AGENT|FOLDER")
        measure.add_argument("file", type=Path, metavar=file)


def _backup_commands(commands: Commands) -> None:
    backup = _command(commands, "backup", "backups:backup", "copy the whole workspace to one file")
    backup.add_argument("file", type=Path, metavar="FILE")
    restore = _command(commands, "restore", "backups:restore", "put a backup in place")
    restore.add_argument("file", type=Path, metavar="FILE")
    restore.add_argument("--overwrite", action="store_true", help="replace the present workspace, keeping a copy")


def _user_commands(commands: Commands) -> None:
    _command(commands, "list", "users:list_users", "list accounts", json=True)
    asks = "; asks for the password, or reads it from standard input"
    add = _command(commands, "add", "users:add", f"add an account{asks}")
    set_role = _command(commands, "set-role", "users:set_role", "change someone's role")
    reset = _command(commands, "reset-password", "users:reset_password", f"set a new password{asks}")
    for command in (add, set_role, reset, _command(commands, "remove", "users:remove", "remove an account")):
        command.add_argument("name", metavar="NAME")
    add.add_argument("--role", choices=_ROLES, default="viewer", help="default: viewer")
    set_role.add_argument("role", choices=_ROLES)


def _run_options(command: ArgumentParser, repeat: int) -> None:
    command.epilog = _EXIT
    command.add_argument("--repeat", type=int, default=repeat, metavar="N", help=f"1 to 10 (default: {repeat})")
    command.add_argument("--concurrency", type=int, metavar="N", help="the most at once (default: it adapts)")
    command.add_argument("--junit", type=_file_to_write, metavar="FILE", help="write the results as JUnit XML")


def _file_to_write(argument: str) -> Path:
    """Checked before the run, which may cost money."""
    if (file := Path(argument)).is_dir():
        raise ArgumentTypeError(f"{file} is a folder. Name a file in it.")
    return file


def _group(commands: Commands, name: str, summary: str) -> Commands:
    return commands.add_parser(name, help=summary, description=summary).add_subparsers(required=True, metavar="WHAT")


def _command(commands: Commands, name: str, function: str, summary: str, *, json: bool = False) -> ArgumentParser:
    command = commands.add_parser(name, help=summary, description=summary)
    command.set_defaults(command=f"core.cli.{function}")
    if json:
        command.add_argument("--json", action="store_true", help="print one JSON value")
    return command
