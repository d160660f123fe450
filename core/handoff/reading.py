"""What rules can tell about a customer's message."""

from core.handoff.phrases import built_in
from core.handoff.wording import words
from core.records.chat import Transcript
from core.records.handoff import HandoffSettings


def said_by_customer(chat: Transcript) -> list[str]:
    return [message.text for message in chat if message.role == "customer"]


def asks_for_person(text: str, settings: HandoffSettings) -> bool:
    return built_in("requested").found_in(text, settings.request_phrases, settings.ignored_phrases)


def rejects_answer(text: str, settings: HandoffSettings) -> bool:
    own = settings.dissatisfaction_phrases
    return built_in("dissatisfaction").found_in(text, own, settings.ignored_phrases)


def has_subject(text: str) -> bool:
    """False for a greeting, "yes", "I need help", an order number or an email address."""
    return any(
        word.isalpha() and (len(word) > 1 or not word.isascii()) for word in built_in("small_talk").left_of(text)
    )


def is_request(text: str) -> bool:
    return "?" in text or built_in("new_request").found_in(text)


def continues_request(chat: Transcript) -> bool:
    """Whether the last message answers the agent's question, or leans on an earlier request."""
    *earlier, latest = said_by_customer(chat)
    if not any(map(has_subject, earlier)):
        return False
    previous = chat[-2]
    was_asked = previous.role == "agent" and (
        "?" in previous.text or "please" in words(previous.text) or any(call.shown for call in previous.tools)
    )
    return (was_asked and not is_request(latest)) or built_in("follow_up").found_in(latest)
