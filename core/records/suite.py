"""A prompt suite: the fields of an answer, the versions of a prompt, and cases with known answers."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from core.records.base import FieldsError, Lines, Name, Record, Text, digest
from core.records.test import TextRules
from core.records.text import fold, shorten

MAX_CASES = 20_000
MAX_FIELDS = 30
MAX_VERSIONS = 100
MAX_CHOICES = 1000
"""In all fields together: the most that a strict schema may list."""

FieldType = Literal["choice", "boolean", "number", "text"]
TYPE_LABELS: dict[FieldType, str] = {"choice": "Choice", "boolean": "Yes or no", "number": "Number", "text": "Text"}
YES, NO = "yes", "no"
CASE_COLUMNS = ("input", "holdout", "must_say", "must_not_say")
"""What a table of cases may hold besides a column for each field."""

Prompt = Annotated[Text, Field(min_length=1, max_length=200_000)]


def as_written(value: bool | float | str) -> str:
    """Answers and expectations are kept as a person would write them, whatever their type."""
    if isinstance(value, bool):
        return YES if value else NO
    return value.strip() if isinstance(value, str) else f"{value:.15g}"


def choice_key(choice: str) -> str:
    """Lets a person write Card lost for the choice card_lost."""
    return fold(choice.replace("_", " "))


class OutputField(TextRules):
    type: FieldType
    choices: Lines = ()
    description: Text = Field("", max_length=1000)
    rubric: Lines = Field((), max_length=20)

    @property
    def checks_every_answer(self) -> bool:
        return bool(self.must_say or self.must_not_say or self.pattern or self.max_reply_length or self.rubric)

    def allows(self, written: str) -> bool:
        if self.type == "number":
            try:
                return math.isfinite(float(written))
            except ValueError:
                return False
        return self.type == "text" or written in (self.choices or (YES, NO))

    def agrees(self, expected: str, got: str) -> bool:
        if self.type == "number":
            return math.isclose(float(expected), float(got), rel_tol=1e-14)
        return fold(expected) == fold(got) if self.type == "text" else expected == got

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        if self.type == "choice" and len(self.choices) < 2:
            raise FieldsError({"choices": "Give at least two choices."})
        if self.type != "choice" and self.choices:
            raise FieldsError({"choices": "Only a choice field has choices."})
        if twice := _first_repeat([(choice_key(choice), choice) for choice in self.choices]):
            raise FieldsError({"choices": f'"{shorten(twice, 60)}" is listed twice.'})
        if self.type != "text" and self.checks_every_answer:
            raise FieldsError({"type": "Only a text field can have rule checks or a rubric."})
        return self


class Case(Record):
    input: Text = Field(min_length=1, max_length=20_000)
    expected: dict[str, Text] = Field(default_factory=dict)
    """By field, `as_written`. A field that is left out is not checked."""
    must_say: Lines = Field((), max_length=100)
    must_not_say: Lines = Field((), max_length=100)
    holdout: bool | None = None
    """None leaves it to the suite's held-out share."""

    @property
    def key(self) -> str:
        """A case is known by its input."""
        return _key(self.input)

    @field_validator("expected")
    @classmethod
    def _without_blanks(cls, expected: dict[str, str]) -> dict[str, str]:
        return {name: value for name, value in expected.items() if value}


class SuiteSettings(Record):
    name: Name
    output: dict[Name, OutputField]
    versions: dict[Name, Prompt]
    """Oldest first."""
    models: Lines = Field((), max_length=10)
    temperature: float | None = Field(None, ge=0, le=2)
    pass_mark: float = 1.0
    holdout: float = 0.0
    """The share of cases that is held out, among those that do not say."""

    @property
    def last_version(self) -> str:
        return next(reversed(self.versions))

    @property
    def text_fields(self) -> list[str]:
        return [name for name, field in self.output.items() if field.type == "text"]

    def expected_of(self, case: Case) -> dict[str, str]:
        """Without what it expects of fields that have since been removed."""
        return {name: case.expected[name] for name in self.output if name in case.expected}

    def free_texts(self, case: Case) -> list[str]:
        """Where a case may hold personal details."""
        expected = [case.expected[name] for name in self.text_fields if name in case.expected]
        return [case.input, *expected, *case.must_say, *case.must_not_say]

    def reworded(self, case: Case, replace: Callable[[str], str]) -> Case:
        """With each of its `free_texts` replaced, and each expected number that was taken from its input."""
        expected = dict(case.expected)
        for name, value in self.expected_of(case).items():
            if self.output[name].type == "text":
                expected[name] = replace(value)
            elif self.output[name].type == "number" and value in case.input.replace(" ", ""):
                expected[name] = replace(value).replace(" ", "")
        phrases = {name: list(map(replace, getattr(case, name))) for name in ("must_say", "must_not_say")}
        return Case.parse({**dict(case), "input": replace(case.input), "expected": expected, **phrases})

    def outside_schema(self, case: Case) -> Iterator[str]:
        for name, value in self.expected_of(case).items():
            if not self.output[name].allows(value):
                yield f'It expects "{shorten(value, 60)}" for {name}, which that field does not allow.'

    def why_unusable(self, case: Case) -> str:
        """Such a case is kept, but never run: it would pass, or fail, whatever the prompt."""
        phrases = (case.must_say or case.must_not_say) and self.text_fields
        if self.expected_of(case) or phrases or any(f.checks_every_answer for f in self.output.values()):
            return next(self.outside_schema(case), "")
        return "It expects nothing, so it could never fail."

    @field_validator("output")
    @classmethod
    def _usable_as_columns(cls, output: dict[str, OutputField]) -> dict[str, OutputField]:
        if not 1 <= len(output) <= MAX_FIELDS:
            raise ValueError(f"An answer needs from 1 to {MAX_FIELDS} fields.")
        headers = [("".join(filter(str.isalnum, fold(name))), name) for name in (*CASE_COLUMNS, *output)]
        if taken := _first_repeat([("", ""), *headers]):
            raise ValueError(f'"{taken}" cannot be told from another column of the cases. Choose another name.')
        if sum(len(field.choices) for field in output.values()) > MAX_CHOICES:
            raise ValueError(f"The fields may have at most {MAX_CHOICES:,} choices in all.")
        return output

    @field_validator("versions")
    @classmethod
    def _has_a_prompt(cls, versions: dict[str, str]) -> dict[str, str]:
        if not 1 <= len(versions) <= MAX_VERSIONS:
            raise ValueError(f"A suite needs from 1 to {MAX_VERSIONS} versions of its prompt.")
        return versions

    @field_validator("pass_mark", "holdout")
    @classmethod
    def _is_a_share(cls, share: float) -> float:
        if not 0 <= share <= 1:
            raise ValueError("This must be from 0 to 1: write 0.9 for 90%.")
        return share


class Suite(Record):
    settings: SuiteSettings
    cases: tuple[Case, ...] = ()

    @field_validator("cases")
    @classmethod
    def _each_input_once(cls, cases: tuple[Case, ...]) -> tuple[Case, ...]:
        if len(cases) > MAX_CASES:
            raise ValueError(f"A suite holds at most {MAX_CASES:,} cases; this has {len(cases):,}.")
        if twice := _first_repeat([(case.key, case.input) for case in cases]):
            raise ValueError(f'Two cases have the input "{shorten(twice, 60)}".')
        return cases


class SuiteFolder(Record):
    suite: Suite
    notices: tuple[str, ...] = ()
    """What was passed over while reading."""


class SavedSuite(Record):
    id: str
    revision: int
    """Goes up with each change to the settings or the cases."""
    settings: SuiteSettings

    @property
    def name(self) -> str:
        return self.settings.name


@lru_cache(maxsize=2 * MAX_CASES)
def _key(text: str) -> str:
    return digest(text.split())[:16]


def _first_repeat(keyed: list[tuple[str, str]]) -> str:
    seen = set()
    for key, item in keyed:
        if key in seen:
            return item
        seen.add(key)
    return ""
