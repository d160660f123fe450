"""Running a prompt suite: what is asked for, what is planned, and what came of each call."""

from pydantic import Field

from core.records.base import Lines, Record, Text
from core.records.outcome import Check, Verdict
from core.records.run import RunOptions

USUAL_REPEATS = 3
MAX_CALLS = 200_000


class SuiteRequest(RunOptions):
    repeat: int = Field(USUAL_REPEATS, ge=1, le=10)
    versions: Lines = ()
    """None named means all of them, or the last one for a validation."""
    on_models: Lines = Field((), max_length=10)
    """In place of the suite's own."""
    cases: tuple[str, ...] | None = None
    """Keys; None for all."""
    holdout: bool = False


class Variant(Record):
    """One version of the prompt on one model."""

    version: str
    model: str
    basis: str
    """Stands for all that shapes its answers. Scores of different runs are compared only on equal bases."""
    working: float | None = None
    """In a validation: its latest accuracy on the working cases."""


class SuitePlan(Record):
    variants: tuple[Variant, ...]
    cases: tuple[str, ...]
    """By key, like the leaks."""
    leaks: tuple[str, ...]
    unusable: int
    judge: str = ""
    judge_prompt: str = ""
    validation: int = 0
    """Which of the suite's validations this is; 0 for an everyday run."""


class CaseOutcome(Record):
    verdict: Verdict
    reason: Text
    answer: dict[str, Text] = Field(default_factory=dict)
    """By field, `as_written`. Empty unless the answer fitted the schema."""
    stray: Text = ""
    """What came back, if it did not."""
    checks: tuple[Check, ...] = ()

    @property
    def came_back(self) -> str:
        return fields_in_words(self.answer) or self.stray


class Mixup(Record):
    """One cell of a confusion matrix."""

    expected: str
    got: str
    """Empty for an answer outside the schema."""
    times: int


def fields_in_words(values: dict[str, str]) -> str:
    return "\n".join(f"{name}: {value}" for name, value in values.items())
