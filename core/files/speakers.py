"""Telling the customer from the agent by the label of a message."""

import re
from functools import lru_cache
from typing import Literal

from core.records.text import fold

Role = Literal["customer", "agent"]

# The agent's words come first: "Customer service" is not a customer.
_WORDS: dict[Role, re.Pattern[str]] = {
    "agent": re.compile(
        r"\b(agente?|assistante?|(chat)?bot|support|service|care|operator|admin|advis[eo]r|representative|rep"
        r"|staff|team(mate)?|helpdesk|outgoing|outbound|conseill(er|ere)|operat(eur|rice)|assistance|sav|robot"
        r"|equipe|kundenservice|berater(in)?)\b|^(a|r|ai|ia|gpt|chatgpt|model|answer|reponse)$"
    ),
    "customer": re.compile(
        r"\b(customer|user|cliente?|visitor|guest|caller|requester|incoming|inbound|utilisat(eur|rice)"
        r"|visiteu(r|se)|usager|kund(e|in))\b|^(c|q|u|me|you|moi|vous|human|contact|lead|question)$"
    ),
}


@lru_cache(maxsize=1024)
def role_of(label: str) -> Role | None:
    words = fold(label).replace("_", " ")
    return next((role for role, pattern in _WORDS.items() if pattern.search(words)), None)
