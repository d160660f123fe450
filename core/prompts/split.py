"""Which cases are held out."""

from core.records.base import digest
from core.records.suite import Case
from core.records.text import fold

_DIGITS = 8


def is_held_out(case: Case, share: float) -> bool:
    """A case's lot depends on its own input alone, so adding or removing others never moves it.

    Inputs that differ only in case, accents or punctuation draw the same lot.
    """
    if case.holdout is not None or not share:
        return bool(case.holdout)
    letters = "".join(filter(str.isalnum, fold(case.input))) or case.input
    return bool(int(digest(letters)[:_DIGITS], 16) < share * 16**_DIGITS)
