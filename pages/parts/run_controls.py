"""Starting a run of an agent's tests, with what it may use shown first."""

from core.records.change import Edit
from core.records.run import RunRequest
from core.records.saved import SavedAgent
from core.records.text import counted, shorten
from core.runs.edits import describe
from core.runs.estimate import Estimate, dollars, price
from core.workspace import Actor, local_model, runs
from core.workspace.overview import LastRun, Standing
from pages.parts import widgets
from pages.parts.screens import go
from pages.parts.text import ago


def start(actor: Actor, agent: SavedAgent, request: RunRequest) -> None:
    """Starts the run and goes to watch it, or says why it cannot start."""
    with widgets.refusals_shown():
        runs.start(actor, agent.id, request)
        go("results", agent=agent.id)


def state_of_checking(standing: Standing) -> str:
    """Whether the latest run of all tests still holds, and if not, why."""
    if (last := standing.last) is None:
        return "Not run yet."
    said = _changes(standing, last)
    if standing.checked_at is None:
        said.append("No run has got through without errors yet.")
    elif standing.agent.settings.runs_elsewhere:
        # We cannot see inside it, so we never say that it has not changed.
        said.append(f"Last checked {ago(standing.checked_at)}.")
    elif not said:
        said.append(f"No changes since the last check, {ago(standing.checked_at)}.")
    return " ".join(said)


def unchecked_sentence(edits: list[Edit]) -> str:
    return f"{describe(edits).capitalize()} changed since the last check."


def _changes(standing: Standing, last: LastRun) -> list[str]:
    said = []
    if standing.unchecked:
        said.append(unchecked_sentence(standing.unchecked))
    if notes := standing.notes:
        more = f", and {len(notes) - 1} more" if len(notes) > 1 else ""
        said.append(f'Not checked yet: "{shorten(notes[0], 100)}"{more}.')
    if last.model_changed:
        said.append(f"The model is now {last.model_now}, but {last.model_tested} was tested.")
    if last.tests_changed:
        said.append(f"{counted(last.tests_changed, 'test')} added, edited or deleted since that run.")
    return said


def estimate_sentence(actor: Actor, estimate: Estimate, *, confirms: bool) -> str:
    said = [f"A run uses at most {counted(estimate.messages, 'message')}."]
    if estimate.spending:
        said.append(f"Estimated cost: {dollars(price(estimate.spending))}.")
    if confirms and estimate.messages_to_confirm_one:
        said.append(
            f"Confirming takes up to {estimate.messages_to_confirm_one} more messages for each test that flips."
        )
    if estimate.lacking_a_model:
        said.append(f"{counted(estimate.lacking_a_model, 'test')} cannot be finished without a model.")
    return " ".join([*said, local_model.expected_time(actor, estimate)]).strip()
