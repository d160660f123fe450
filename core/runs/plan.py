"""What a run of chat tests is to do. It is stored with the run, so that the run can resume."""

from core.records.base import Record, digest
from core.records.outcome import Cast
from core.records.saved import SavedTest


class ChatPlan(Record):
    revisions: dict[str, int]
    """By test id."""
    since_version: int | None
    """The last checked version when the run started."""
    replay: bool = False
    """Reuse each baseline's answers until a request differs."""
    confirm: bool = False
    """Play flipped tests again until it is clear whether they changed."""
    stands_in_for: str = ""
    """The run whose errors this one plays again. Baselines are looked for before that run."""


def basis(saved: SavedTest, cast: Cast) -> str:
    """Results can be compared when everything but the agent was the same."""
    return digest([saved.id, saved.revision, cast.customer, cast.judge, cast.judge_prompt])
