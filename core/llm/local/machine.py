"""Fitting a model to the computer that runs it."""

import os
from dataclasses import dataclass
from typing import Self

from core.records.errors import Invalid

CONTEXT = 8192
"""Tokens in one call, question and answer together."""
LONGEST_ANSWER = 2048
_MOST_AT_ONCE = 4
_SHARE_OF_MEMORY = 0.8


def memory_needed(size: int, at_once: int = 1) -> int:
    """Roughly, in bytes, for a file of this size: its weights, then each call's context."""
    return int(size * (1.5 + 0.5 * at_once)) + 300_000_000


def gigabytes(size: int) -> str:
    return f"{max(size / 1e9, 0.1):.1f} GB"


@dataclass(frozen=True)
class Machine:
    processors: int
    memory: int

    @classmethod
    def here(cls) -> Self:
        import xllamacpp

        usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(os.cpu_count() or 1)
        return cls(len(usable), max(device["memory_total"] for device in xllamacpp.get_device_info()))

    @property
    def threads(self) -> int:
        # On larger machines every second processor is usually half of a core, and only slows the others.
        return max(min(self.processors, 4), self.processors // 2)

    def calls_at_once(self, size: int) -> int:
        """Raises Invalid when not even one fits."""
        for calls in range(min(max(self.threads // 2, 1), _MOST_AT_ONCE), 0, -1):
            if memory_needed(size, calls) <= self.memory * _SHARE_OF_MEMORY:
                return calls
        raise Invalid(
            f"This model needs about {gigabytes(memory_needed(size))} of memory to itself, and this computer "
            f"has {gigabytes(self.memory)} in all. Choose a smaller model."
        )

    def spare_memory(self, size: int) -> int:
        return int(self.memory * _SHARE_OF_MEMORY) - memory_needed(size, self.calls_at_once(size))
