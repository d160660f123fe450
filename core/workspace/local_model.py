"""Setting up the built-in local model, and how long a run will take with it."""

from core.llm.local import RECOMMENDED, Machine, ModelFile, Speed, download, gigabytes, look_up, memory_needed
from core.records.base import Record
from core.records.errors import Invalid
from core.records.text import counted
from core.runs.estimate import Estimate
from core.workspace import background, judge_check, judge_scores, local_host
from core.workspace.access import Actor, needs
from core.workspace.local_host import LocalChoice

# Tokens read and written in a chat of four replies, with an AI customer and three criteria.
_USUAL_TEST = (8000, 850)


class Offer(Record):
    """What a model would take, to be shown before anything is downloaded."""

    model: ModelFile
    download: str
    """Empty if it is on this computer."""
    memory: str
    memory_here: str
    refusal: str = ""


@needs("admin")
def offer(actor: Actor, name: str = "") -> Offer:
    """Without a name, the recommended model; only a name makes it ask the hub."""
    model, machine = look_up(name) if name else RECOMMENDED, Machine.here()
    try:
        at_once, refusal = machine.calls_at_once(model.size), ""
    except Invalid as error:
        at_once, refusal = 1, str(error)
    return Offer(
        model=model,
        download="" if model.path else gigabytes(model.size),
        memory=gigabytes(memory_needed(model.size, at_once)),
        memory_here=gigabytes(machine.memory),
        refusal=refusal,
    )


@needs("admin")
def set_up(actor: Actor, model: ModelFile) -> None:
    """In the background: downloads it, starts it, puts it in use, and gives it the judge check."""
    workspace = actor.workspace
    Machine.here().calls_at_once(model.size)

    def work(task: background.Task) -> None:
        download(model, lambda share: task.report(f"Downloading {model.name}", share))
        host, before = local_host.host(workspace), local_host.chosen(workspace)
        try:
            task.report(f"Starting {model.name}, and measuring its speed")
            # Two models may not fit in memory. The earlier one starts again if it is needed.
            host.keep_only(None)
            speed = host.serving(model).measure()
            task.report(judge_check.STEP)
        except BaseException:
            host.keep_only(before.model if before else None)
            raise
        # Another file of this name may have earned the score.
        judge_scores.forget(workspace.db, model.name, model.name)
        local_host.choose(workspace, LocalChoice(model=model, speed=speed))
        judge_check.carry_out(workspace, task)

    background.start(workspace, f"Fetching {model.name}", work)
    actor.log(f'set up the local model "{model.name}"')


@needs("admin")
def stop_using(actor: Actor) -> None:
    """Its file stays, so setting it up again needs no download."""
    background.refuse_if_busy(actor.workspace)
    local_host.choose(actor.workspace, None)
    actor.log("stopped using the local model")


@needs("viewer")
def usual_test_time(actor: Actor) -> str:
    """As in "3 minutes". Empty unless the local model is in use."""
    local = local_host.chosen(actor.workspace)
    return _duration(local.speed, *_USUAL_TEST) if local else ""


@needs("viewer")
def expected_time(actor: Actor, estimate: Estimate) -> str:
    """A sentence. Empty unless the run would call the local model."""
    local = local_host.chosen(actor.workspace)
    if local is None or not estimate.spending:
        return ""
    read = sum(spent.input_tokens for spent in estimate.spending)
    written = sum(spent.output_tokens for spent in estimate.spending)
    return f"With the local model, expect up to about {_duration(local.speed, read, written)}."


def _duration(speed: Speed, read: int, written: int) -> str:
    minutes = max(round(speed.seconds_for(read, written) / 60), 1)
    return counted(minutes, "minute") if minutes < 120 else counted(round(minutes / 60), "hour")
