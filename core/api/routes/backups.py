"""Backups, which only a command on the workspace's own machine can ask for: no API token is an owner."""

from pathlib import Path

from core.api.routing import Call, route
from core.records.base import Record
from core.workspace import backups


class Destination(Record):
    file: Path


@route("POST", "/backups", "owner")
def back_up(call: Call) -> object:
    backups.back_up(call.actor, Destination.parse(call.body).file)
    return {}
