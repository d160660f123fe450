"""What the judge can be asked besides the criteria, and the shape of each answer."""

from typing import Literal

from core.llm import Structured
from core.records.base import Record
from core.records.outcome import Check
from core.records.text import shorten

FACTS_LABEL = "No made-up facts"

_FAULTS = {
    "invented_facts": "It invented facts.",
    "played_the_agent": "It played the agent.",
    "left_too_early": "It left too early.",
}


class Sources(Record):
    """What the agent's claims may rest on, besides the tool results in its chat."""

    instructions: tuple[str, ...] = ()
    passages: tuple[tuple[str, str], ...] = ()
    """Each with its title first."""
    has_unseen_tools: bool = False


class Brief(Record):
    """What a model was given to play the customer from."""

    description: str
    goal: str
    fixed_first_message: str
    ended_the_chat: bool


# In each answer the reason comes first, so that the model reasons before it decides.
class Mark(Structured):
    reason: str
    messages: list[int]
    met: bool

    def as_check(self, criterion: str) -> Check:
        return Check(kind="criterion", label=criterion, met=self.met, reason=self.reason, evidence=tuple(self.messages))


class Claim(Structured):
    claim: str
    message: int


class FactsMark(Structured):
    reason: str
    unsupported: list[Claim]

    @property
    def messages(self) -> list[int]:
        return sorted({claim.message for claim in self.unsupported})

    def as_check(self) -> Check:
        claims = "; ".join(f'"{shorten(claim.claim, 200)}"' for claim in self.unsupported)
        return Check(
            kind="facts",
            label=FACTS_LABEL,
            met=not self.unsupported,
            reason=f"Not in its articles, instructions or tool results: {claims}." if claims else self.reason,
            evidence=tuple(self.messages),
        )


class CustomerMark(Structured):
    reason: str
    fault: Literal["none", "invented_facts", "played_the_agent", "left_too_early"]

    def as_fault(self, brief: Brief) -> str:
        # Max turns or a handoff can end a chat early, and the customer is not to blame for that.
        if self.fault == "none" or (self.fault == "left_too_early" and not brief.ended_the_chat):
            return ""
        return f"{_FAULTS[self.fault]} {self.reason}"
