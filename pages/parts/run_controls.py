"""Starting a run of an agent's tests, with what it may use shown first."""

from core.records.change import Edit
from core.records.run import Run, RunRequest
from core.records.saved import SavedAgent
from core.records.text import counted
from core.runs.edits import describe
from core.runs.estimate import Estimate, dollars, price
from core.workspace import Actor, runs
from pages.parts import widgets
from pages.parts.screens import go
from pages.parts.text import ago


def start(actor: Actor, agent: SavedAgent, request: RunRequest) -> None:
    """Starts the run and goes to watch it, or says why it cannot start."""
    with widgets.refusals_shown():
        runs.start(actor, agent.id, request)
        go("results", agent=agent.id)


def state_of_checking(agent: SavedAgent, unchecked: list[Edit], last_whole: Run | None) -> str:
    if unchecked:
        return f"{describe(unchecked).capitalize()} changed since the last check."
    if last_whole is None:
        return "Not run yet."
    if agent.checked_version is None:
        return "No run has got through without errors yet."
    # We cannot see inside an outside bot, so we never say that it has not changed.
    if agent.settings.runs_elsewhere:
        return f"Last checked {ago(last_whole.started_at)}."
    return f"No changes since the last check, {ago(last_whole.started_at)}."


def estimate_sentence(estimate: Estimate, *, confirms: bool) -> str:
    said = f"Uses at most {counted(estimate.messages, 'message')}"
    if estimate.spending:
        cost = price(estimate.spending)
        said += (
            "; its cost is unknown"
            if cost is None
            else f", for about {dollars(cost)}".replace("about under", "under")
        )
    if confirms and estimate.messages_to_confirm_one:
        said += (
            f", and up to {estimate.messages_to_confirm_one} more messages to confirm each test that flips"
        )
    if estimate.lacking_a_model:
        said += f". {counted(estimate.lacking_a_model, 'test')} cannot be finished without a model"
    return f"{said}."
