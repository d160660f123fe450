"""Handing a chat over to a person. `triggers.py` decides when; `open_handoffs` serves a team's own bot."""

from core.handoff.own_bot import Handoffs, open_handoffs
from core.handoff.package import summarised, summarised_by_rules
from core.handoff.sentences import sentence
from core.handoff.triggers import Triggers, triggers_needing_model

__all__ = [
    "Handoffs",
    "Triggers",
    "open_handoffs",
    "sentence",
    "summarised",
    "summarised_by_rules",
    "triggers_needing_model",
]
