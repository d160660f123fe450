"""Which cases are held out."""

from functools import lru_cache

from core.records.base import digest
from core.records.suite import MAX_CASES, Case
from core.records.text import fold


def is_held_out(case: Case, share: float) -> bool:
    """A case's lot depends on its own input alone, so adding or removing others never moves it.

    Inputs that differ only in case, accents or punctuation draw the same lot.
    """
    if case.holdout is not None or not share:
        return bool(case.holdout)
    return _lot(case.input) < share


@lru_cache(maxsize=2 * MAX_CASES)
def _lot(text: str) -> float:
    """From 0 up to 1."""
    letters = "".join(filter(str.isalnum, fold(text))) or text
    return int(digest(letters)[:8], 16) / 2**32
