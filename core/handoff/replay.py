"""What the triggers make of a chat that has already happened."""

from core.handoff.screening import Finding
from core.handoff.triggers import Triggers
from core.records.chat import Message, Transcript


async def first_finding(triggers: Triggers, chat: Transcript) -> tuple[Finding, Transcript] | None:
    """The first trigger to fire, with the chat as it stood then."""
    for index, message in enumerate(chat):
        if message.role == "customer":
            so_far = chat[: index + 1]
            finding = await triggers.on_message(so_far)
        elif any(earlier.role == "customer" for earlier in chat[:index]):
            so_far = chat[:index]
            finding = await triggers.on_draft(so_far, _as_drafted(message))
        else:
            continue
        if finding:
            return finding, so_far
        if message.handoff:
            # What follows is a person's work.
            break
    return None


def _as_drafted(reply: Message) -> str:
    """A trigger's fixed sentence is no draft."""
    if reply.handoff is None or reply.handoff.trigger in ("agent", None):
        return reply.text
    return reply.handoff.withheld
