"""A suite's fields as the schema that a model must answer in."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal

from pydantic import Field, FiniteFloat, create_model

from core.llm import Structured
from core.records.suite import OutputField

_TYPES = {"boolean": bool, "number": FiniteFloat, "text": str}


def answer_shape(output: Mapping[str, OutputField]) -> type[Structured]:
    return _shape(tuple(output.items()))


@lru_cache(maxsize=64)
def _shape(output: tuple[tuple[str, OutputField], ...]) -> type[Structured]:
    # Aliases let a field have any name, even one that Python or Pydantic keeps for itself.
    fields: dict[str, Any] = {
        f"field_{number}": (
            _TYPES.get(field.type) or Literal[field.choices],
            Field(alias=name, description=field.description or None),
        )
        for number, (name, field) in enumerate(output)
    }
    return create_model("Answer", __base__=Structured, **fields)
