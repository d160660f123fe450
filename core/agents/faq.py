"""An agent with no model: it answers with the best passage."""

from dataclasses import dataclass

from core.knowledge import Index
from core.records.chat import Message, Transcript
from core.records.language import language_code

NOTHING_FOUND = {
    "en": "Sorry, I could not find an answer to that.",
    "fr": "Désolé, je n'ai pas trouvé de réponse à cette question.",
    "de": "Dazu habe ich leider keine Antwort gefunden.",
    "es": "Lo siento, no he encontrado una respuesta a eso.",
}


@dataclass(frozen=True)
class FaqAgent:
    index: Index
    language: str

    async def reply(self, transcript: Transcript) -> Message:
        if best := await self.index.search(transcript[-1].text, 1):
            return Message(role="agent", text=best[0].text, passages=tuple(best))
        return Message(role="agent", text=NOTHING_FOUND.get(language_code(self.language), NOTHING_FOUND["en"]))
