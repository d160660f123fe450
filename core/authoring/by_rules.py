"""Drafts that need no model. Each is the fields of a test, for a person to read and finish."""

from core.authoring.phrases import figures_in, telling_phrase
from core.knowledge.passages import LONGEST, cut
from core.records.article import Article
from core.records.base import Json
from core.records.chat import Transcript
from core.records.test import MAX_SCRIPT_LINES
from core.records.text import shorten

_GREETING_WORDS = 3


def from_article(article: Article, language: str, before: str = "") -> Json:
    """The title as the question, and a fact as the required phrase: one that `before` lacked, if there is any."""
    title = " ".join(article.title.split())
    new = before and telling_phrase(article.body[: 20 * LONGEST], language, f"{title}\n{before}")
    fact = new or telling_phrase(cut(article.body)[0].text, language, title)
    return {"name": shorten(title, 80), "script": [title], "must_say": [fact] if fact else []}


def from_chat(transcript: Transcript) -> Json:
    """The customer's own messages, and the figures that the agent gave in reply."""
    asked = [" ".join(message.text.split()) for message in transcript if message.role == "customer"]
    answered = "\n".join(message.text for message in transcript if message.role == "agent")
    their_own = set(figures_in("\n".join(asked)))
    given = [figure for figure in figures_in(answered) if figure not in their_own]
    script = list(filter(None, asked))[:MAX_SCRIPT_LINES]
    opening = next((line for line in script if len(line.split()) > _GREETING_WORDS), script[0])
    return {"name": shorten(opening, 60), "script": script, "must_say": given[:1]}
