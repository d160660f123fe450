"""Testing a single prompt: playing a case, guarding the score, and saying how sure it is."""

from core.prompts.leaks import leaking_versions
from core.prompts.play import play_case, request_for
from core.prompts.split import is_held_out
from core.prompts.statistics import Difference, difference, interval

__all__ = ["Difference", "difference", "interval", "is_held_out", "leaking_versions", "play_case", "request_for"]
