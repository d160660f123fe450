"""What a button that calls a model may cost."""

from core.records.text import counted


def at_most(calls: int) -> str:
    if not calls:
        return "This makes no model call."
    return f"This makes up to {counted(calls, 'model call')}, and repeats a call once if its answer is unusable."
