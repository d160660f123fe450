"""Handing a chat over to a person. `triggers.py` decides when; `open_handoffs` serves a team's own bot."""

from core.handoff.own_bot import Handoffs, open_handoffs
from core.handoff.package import summarised
from core.handoff.sentences import sentence
from core.handoff.triggers import Triggers, triggers_needing_model

__all__ = ["Handoffs", "Triggers", "open_handoffs", "sentence", "summarised", "triggers_needing_model"]
