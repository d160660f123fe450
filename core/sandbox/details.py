"""Recognising the contact details and form answers that a customer writes. They are shown, never kept."""

import re

from core.records.agent import AgentSettings
from core.records.base import Json
from core.records.chat import ToolCall, Transcript
from core.records.text import fold
from core.records.tools import CUSTOMER_DETAILS

_EMAIL = re.compile(r"(?<![\w.+'-])\w[\w.+'-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}")
# A bare run of digits is more often an order number, so a phone number needs a prefix or a known grouping.
_PHONE = re.compile(
    r"(?<![\w#+-])(?:(?:\+|\(?0)\d(?:[\s./()-]{0,2}\d){7,13}|\(?\d{3}\)?[\s.-]\d{3}[\s.-]\d{4})(?![\w:])"
)
_DATE = re.compile(r"\d\d[./-]\d\d[./-]\d{4}")


def details_given(settings: AgentSettings, transcript: Transcript) -> tuple[ToolCall, ...]:
    """What a live chat would have captured from the customer's last message."""
    text = transcript[-1].text
    details = _form_answers(transcript)
    if "lead_form" in settings.tools:
        phones = [found for found in _PHONE.findall(text) if not _DATE.match(found)]
        for label, found in (("Email", _EMAIL.findall(text)), ("Phone", phones)):
            if new := [each for each in found if each not in details.values()]:
                details.setdefault(label, ", ".join(new))
    if not details:
        return ()
    note = "Recognised in the customer's message. Nothing was submitted: no lead, alert or webhook."
    return (ToolCall(name=CUSTOMER_DETAILS, arguments=details, note=note),)


def _form_answers(transcript: Transcript) -> Json:
    cards = [call.shown for message in transcript for call in message.tools if call.shown]
    fields = {fold(field): field for card in cards for field in card.fields}
    lines = (line.partition(":") for line in transcript[-1].text.splitlines())
    return {fields[fold(name)]: value.strip() for name, _, value in lines if fold(name) in fields and value}
