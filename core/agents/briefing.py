"""The system message of an agent's model."""

import json
from collections.abc import Sequence

from core.agents.procedures import PROMPT as PROCEDURES_PROMPT
from core.llm import prompt_beside
from core.records.agent import AgentSettings
from core.records.article import Passage

ARTICLES_PROMPT = prompt_beside(__file__, "articles")
NOTE_PROMPT = prompt_beside(__file__, "note")


def briefing(settings: AgentSettings, customer_note: str, passages: Sequence[Passage] = ()) -> str:
    parts = [settings.instructions]
    if settings.guardrails:
        parts.append("Rules that you never break:\n" + "\n".join(f"- {rule}" for rule in settings.guardrails))
    if settings.procedures:
        parts.append(PROCEDURES_PROMPT)
    if customer_note:
        parts.append(f"{NOTE_PROMPT}\n{json.dumps(customer_note, ensure_ascii=False)}")
    if passages:
        # In a fixed order, so that an edit elsewhere that only shifts scores leaves the request the same.
        articles = [{"title": title, "text": text} for title, text in sorted((p.title, p.text) for p in passages)]
        parts.append(f"{ARTICLES_PROMPT}\n{json.dumps(articles, ensure_ascii=False)}")
    return "\n\n".join(filter(None, parts))
