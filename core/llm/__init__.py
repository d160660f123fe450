"""Every call to a model goes through here."""

from core.llm.client import ModelClient
from core.llm.models import Answer, Model, Models, ToolRequest
from core.llm.structured import Structured, prompt_beside
from core.llm.throttle import Throttle

__all__ = ["Answer", "Model", "ModelClient", "Models", "Structured", "Throttle", "ToolRequest", "prompt_beside"]
