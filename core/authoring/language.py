"""Which of the two languages that we can write in suits a text."""

import re
from typing import Literal

from core.records.language import language_code
from core.records.text import fold

Language = Literal["en", "fr"]

_FRENCH = re.compile(
    r"\b(le|la|les|un|une|des|du|de|et|est|je|vous|mon|ma|mes|sa|pas|pour|qui|que|cliente|bonjour|merci)\b"
)
_ENGLISH = re.compile(r"\b(the|an|and|is|are|i|you|my|their|not|for|who|to|of|customer|hello|hi|thanks)\b")


def language_of(text: str, otherwise: str = "en") -> Language:
    """`otherwise` is an agent's language, and decides when the text does not."""
    folded = fold(text[:5000])
    lead = len(_FRENCH.findall(folded)) - len(_ENGLISH.findall(folded))
    return "fr" if lead > 0 or (lead == 0 and language_code(otherwise) == "fr") else "en"
