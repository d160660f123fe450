"""The built-in local model: a GGUF file, served on this computer as one more endpoint."""

from core.llm.local.files import RECOMMENDED, ModelFile, download, look_up
from core.llm.local.machine import Machine, gigabytes, memory_needed
from core.llm.local.server import LocalServer, Speed

__all__ = [
    "RECOMMENDED",
    "LocalServer",
    "Machine",
    "ModelFile",
    "Speed",
    "download",
    "gigabytes",
    "look_up",
    "memory_needed",
]
