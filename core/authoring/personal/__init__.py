"""Finding personal details in real messages, and putting stand-ins in their place. No model is involved."""

from core.authoring.personal.details import KIND_LABELS, Replacement
from core.authoring.personal.finding import find_replacements
from core.authoring.personal.in_tests import texts_of, with_stand_ins
from core.authoring.personal.replacing import Replacer

__all__ = ["KIND_LABELS", "Replacement", "Replacer", "find_replacements", "texts_of", "with_stand_ins"]
