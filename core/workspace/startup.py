"""What the dashboard does when it starts."""

import logging

from core.records.errors import RehearsalError
from core.records.run import RunRequest
from core.store import runs as stored_runs
from core.workspace import agents, jobs, overview, runs, samples, schedules, suite_folders
from core.workspace.access import Actor
from core.workspace.opened import Workspace

log = logging.getLogger("rehearsal")


def start_serving(workspace: Workspace) -> None:
    rehearsal = Actor.local(workspace, "Rehearsal")
    for run in stored_runs.left_interrupted(workspace.db):
        try:
            jobs.continue_run(rehearsal, run)
        except RehearsalError as error:
            log.warning('The interrupted run of "%s" was not resumed. %s', run.subject_name, error)
    for kind in (samples.SAMPLE_AGENTS, suite_folders.SAMPLE_SUITES):
        for name in kind.names:
            kind.load(workspace, name)
    first = agents.find(rehearsal, samples.FIRST_SAMPLE)
    if samples.first_time(workspace, "dashboard") and first and not jobs.count(rehearsal, first.id):
        runs.start(rehearsal, first.id, RunRequest())
    schedules.follow(workspace)
    overview.read_ahead(workspace)
