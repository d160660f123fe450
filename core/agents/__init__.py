"""The agents under test, and playing one test against one of them."""

from core.agents.kinds import observable, refusal_to_run
from core.agents.play import can_play, cannot_be_checked, cast_for, missing_models, play
from core.agents.prepared import PreparedAgent, prepare
from core.agents.services import Services

__all__ = [
    "PreparedAgent",
    "Services",
    "can_play",
    "cannot_be_checked",
    "cast_for",
    "missing_models",
    "observable",
    "play",
    "prepare",
    "refusal_to_run",
]
