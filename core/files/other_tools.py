"""Test files of other tools. DeepEval's conversation goldens are converted; the rest get an explanation."""

import re
from contextlib import suppress
from dataclasses import replace

from core.files.cells import name_key
from core.files.messages import read_messages
from core.files.table import Row, Table
from core.files.upload import Upload
from core.records.base import Json
from core.records.errors import Invalid
from core.records.text import counted

Converted = tuple[Table, tuple[str, ...]]
"""Rows under Rehearsal's columns, and notices of what was changed or left out."""

STAND_IN_CRITERION = "The agent does what the customer asks, or clearly explains why it cannot."
WHAT_IMPORTS = (
    "Rehearsal imports its own tables, promptfoo's simulated-user YAML and DeepEval's conversation goldens. "
    'For a single message, make a table with the columns "name", "first_message" and "success_criteria".'
)

_DEEPEVAL = {
    "scenario": "goal",
    "userdescription": "customer",
    "expectedoutcome": "success_criteria",
    "turns": "turns",
    "name": "name",
}


def refuse_botium(upload: Upload) -> None:
    if upload.suffix == "txt" and re.search(r"^#(me|bot)\s*$", upload.text(), re.MULTILINE):
        raise Invalid(
            f"{upload.name} is a Botium conversation, which cannot be imported. In a new test, put its #me "
            'lines under "Exact messages", and what the bot has to say under "Must say".'
        )


def from_other_tool(table: Table) -> Converted | None:
    keys = {name_key(column) for column in table.columns}
    # A first message alone proves nothing: its header may be "question", which promptfoo's tables often have.
    if {"goal", "customer", "script"} & keys or {"name", "firstmessage"} <= keys:
        return None
    if "scenario" in keys and {"expectedoutcome", "userdescription", "turns"} & keys:
        return _from_deepeval(table)
    if any(column.startswith("__") for column in table.columns):
        raise Invalid(f"{table.name} is a promptfoo table for single prompts, not for chats. {WHAT_IMPORTS}")
    if "input" in keys and {"expectedoutput", "actualoutput"} & keys:
        raise Invalid(f"{table.name} holds DeepEval goldens for single answers, not for chats. {WHAT_IMPORTS}")
    return None


def _from_deepeval(table: Table) -> Converted:
    used = {column: _DEEPEVAL[name_key(column)] for column in table.columns if name_key(column) in _DEEPEVAL}
    rows = []
    for count, row in enumerate(table.rows, 1):
        values = {field: row.values.get(column) for column, field in used.items()}
        values["first_message"] = _opening(values.pop("turns", None))
        values["name"] = row["name"] or f"Scenario {count}"
        rows.append(Row(row.number, values, row.unit))
    unused = tuple(column for column in table.columns if column not in used and any(row[column] for row in table.rows))
    notices = [
        "Read as DeepEval conversation goldens: the scenario is the goal, the expected outcome is the "
        "criterion, and the user's first turn is the first message. Later turns are played anew."
    ]
    return with_criteria(Table(table.name, (), tuple(rows), unused), notices)


def _opening(turns: object) -> str:
    with suppress(Invalid):
        return next((message.text for message in read_messages(turns) if message.role == "customer"), "")
    return ""


def with_criteria(table: Table, notices: list[str]) -> Converted:
    """Other tools allow a test that checks nothing. It gets a general criterion, and a tag to find it by."""
    stand_in: Json = {"success_criteria": [STAND_IN_CRITERION], "tags": ["needs criteria"]}
    checks = ("success_criteria", "must_say", "must_not_say", "pattern")
    bare = {row.number for row in table.rows if not any(row[check] for check in checks)}
    rows = (Row(row.number, {**row.values, **stand_in}, row.unit) if row.number in bare else row for row in table.rows)
    if bare:
        notices = [
            *notices,
            f'{counted(len(bare), "test")} had nothing to check, and got the tag "needs criteria" and the '
            f'criterion "{STAND_IN_CRITERION}" Replace it with what matters in each case.',
        ]
    return replace(table, rows=tuple(rows)), (*notices, *table.notices)
