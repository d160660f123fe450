"""Starting a run of an agent's tests, with what it may use shown first."""

import streamlit as st

from core.records.run import Run, RunRequest
from core.records.saved import SavedAgent
from core.records.text import counted, shorten
from core.runs.edits import describe
from core.workspace import Actor, jobs, runs
from core.workspace.overview import LastRun, Standing
from pages.parts import widgets
from pages.parts.screens import go, link
from pages.parts.text import ago, md


def start(actor: Actor, agent: SavedAgent, request: RunRequest) -> None:
    """Starts the run and goes to watch it, or says why it cannot start."""
    with widgets.refusals_shown():
        runs.start(actor, agent.id, request)
        go("results", agent=agent.id)


def progress(actor: Actor, run: Run) -> None:
    """A running run of any kind, with the button that cancels it."""
    tally = run.tally
    said = f"Running: {tally.total:,} of {run.planned:,} done."
    if tally.total >= run.planned and run.job == "chats":
        said = "Some results differ from last time. Playing them again, to tell real changes from noise."
    so_far = f" So far: {tally.sentence}." if tally.total else ""
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.progress(min(tally.total / run.planned, 1.0), md(f"{said}{so_far} You can close this page."))
        if actor.person.can("editor") and st.button("Cancel", key=f"cancel-{run.id}", icon=":material/stop:"):
            jobs.cancel(actor, run.id)
            st.rerun()


def offer(actor: Actor, standing: Standing) -> None:
    """The one button, with why to press it and what it may use."""
    person, why, urgent = actor.person, state_of_checking(standing), standing.has_changes or not standing.last
    checking, playable, pressed = standing.last is not None, bool(standing.estimate.messages), False
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.markdown(f"**{md(why)}**" if urgent else md(why))
            if not standing.test_count:
                st.caption("There are no tests to check it with.")
            elif not playable:
                st.caption("Its tests need a model, and none is connected.")
            elif person.can("editor"):
                st.caption(md(runs.estimate_sentence(actor, standing.estimate, confirms=checking)))
        if playable and person.can("editor"):
            pressed = st.button(
                "Check changes" if checking else "Run all",
                key=f"start-{standing.agent.id}",
                type="primary" if urgent else "secondary",
                icon=":material/published_with_changes:" if checking else ":material/play_arrow:",
            )
        elif not standing.test_count and person.can("editor"):
            link("tests", "Add a test", "add", agent=standing.agent.id)
        elif person.can("admin"):
            link("settings", "Connect a model", "arrow_forward")
    if pressed:
        start(actor, standing.agent, RunRequest(changed=checking))


def state_of_checking(standing: Standing) -> str:
    """Whether the latest run of all tests still holds, and if not, why."""
    if (last := standing.last) is None:
        return "No run of all tests has finished yet." if standing.cut_short else "Not run yet."
    said, check = _changes(standing, last), standing.check
    if check and standing.agent.settings.runs_elsewhere:
        # We cannot see inside it, so we never say that it has not changed.
        said.append(f"Last checked {ago(check.started_at)}.")
    elif check and not said:
        said.append(f"No changes since the last check, {ago(check.started_at)}.")
    if not check or check.id != last.run.id:
        said.append("The latest run does not count as a check, because of its errors.")
    elif errors := check.tally.errors:
        said.append(f"The last check had {counted(errors, 'error')}.")
    return " ".join(said)


def _changes(standing: Standing, last: LastRun) -> list[str]:
    said, since = [], "since the last check" if standing.agent.checked_version else "since the first run"
    if standing.unchecked:
        said.append(f"{describe(standing.unchecked).capitalize()} changed {since}.")
    if notes := standing.notes:
        more = f", and {len(notes) - 1} more" if len(notes) > 1 else ""
        said.append(f'Not checked yet: "{shorten(notes[0], 100)}"{more}.')
    if standing.model_changed:
        said.append(f"The model is now {standing.model_now}, but {last.model_tested} was tested.")
    if standing.tests_changed:
        said.append(f"{counted(standing.tests_changed, 'test')} added, edited or deleted {since}.")
    return said
