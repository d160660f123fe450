"""Prompts as text files, and answers as schemas."""

from functools import cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from core.records.base import Json


class Structured(BaseModel):
    """The shape of a model's answer. Strict schemas need every field required and no free-form maps."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


@cache
def response_format(shape: type[Structured]) -> Json:
    schema = {"name": shape.__name__, "strict": True, "schema": shape.model_json_schema()}
    return {"type": "json_schema", "json_schema": schema}


def prompt_beside(module_file: str, name: str) -> str:
    """The text of `name`.txt, from the folder of the module that sends it."""
    return Path(module_file).with_name(f"{name}.txt").read_text(encoding="utf-8").strip()
