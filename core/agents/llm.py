"""An agent that a model plays, from instructions, guardrails and the articles found."""

import json
from dataclasses import dataclass

from core.knowledge import Index
from core.llm import Model, prompt_beside
from core.records.agent import AgentSettings
from core.records.article import Passage
from core.records.chat import Message, Transcript
from core.records.errors import Undecided

ARTICLES_PROMPT = prompt_beside(__file__, "articles")
PASSAGES_A_REPLY = 4


@dataclass(frozen=True)
class LlmAgent:
    settings: AgentSettings
    index: Index
    model: Model

    async def reply(self, transcript: Transcript) -> Message:
        passages = await self._find(transcript)
        messages = [{"role": "system", "content": self._briefing(passages)}]
        messages += [
            {"role": "user" if m.role == "customer" else "assistant", "content": m.text} for m in transcript
        ]
        answer = await self.model.chat(messages, temperature=self.settings.temperature)
        if not answer.text.strip():
            raise Undecided("The agent's model sent an empty reply.")
        return Message(role="agent", text=answer.text, passages=passages)

    async def _find(self, transcript: Transcript) -> tuple[Passage, ...]:
        asked = [message.text for message in transcript if message.role == "customer"]
        # A follow-up such as "and how long does it take?" needs the earlier messages to find anything.
        found = await self.index.search(asked[-1], PASSAGES_A_REPLY - 1)
        found += await self.index.search(" ".join(asked[-3:]), PASSAGES_A_REPLY)
        return tuple(dict.fromkeys(found))[:PASSAGES_A_REPLY]

    def _briefing(self, passages: tuple[Passage, ...]) -> str:
        parts = [self.settings.instructions]
        if self.settings.guardrails:
            parts.append(
                "Rules that you never break:\n" + "\n".join(f"- {rule}" for rule in self.settings.guardrails)
            )
        if passages:
            # In a fixed order, so that an edit elsewhere that only shifts scores leaves the request the same.
            articles = [
                {"title": title, "text": text} for title, text in sorted((p.title, p.text) for p in passages)
            ]
            parts.append(f"{ARTICLES_PROMPT}\n{json.dumps(articles, ensure_ascii=False)}")
        return "\n\n".join(filter(None, parts)) or "You are a support agent."
