"""Drafts that a model writes, in one structured call each."""

import json
import re

from core.llm import Model, Structured, prompt_beside
from core.records.article import Article
from core.records.base import Json
from core.records.chat import Transcript
from core.records.errors import Invalid
from core.records.test import Test
from core.records.text import shorten

ARTICLE_PROMPT = prompt_beside(__file__, "article")
CHAT_PROMPT = prompt_beside(__file__, "chat")
MOST_CHARACTERS = 12_000
"""Of an article or a chat. A test is about one thing, so the rest is not needed."""


class DraftedTest(Structured):
    name: str
    customer: str
    goal: str
    first_message: str
    success_criteria: list[str]


async def from_article(model: Model, article: Article, before: str = "") -> Test:
    """`before` is the article's earlier text, if the test should be about what changed."""
    case = {"title": article.title, "text": article.body[:MOST_CHARACTERS]}
    if before:
        case["earlier_text"] = before[:MOST_CHARACTERS]
    return await _drafted(model, ARTICLE_PROMPT, case, "\n".join(case.values()))


async def from_chat(model: Model, transcript: Transcript) -> Test:
    """The chat must already have its stand-ins."""
    chat, room = [], MOST_CHARACTERS
    for message in transcript:
        if room > 0:
            chat.append({"from": message.role, "text": message.text[:room]})
            room -= len(message.text)
    return await _drafted(model, CHAT_PROMPT, {"chat": chat}, "\n".join(one["text"] for one in chat))


async def _drafted(model: Model, prompt: str, case: Json, source: str) -> Test:
    def usable(answer: DraftedTest) -> None:
        test = _as_test(answer)
        # A made-up figure would fail a bot that is right. The customer's own figures may be repeated.
        known = _numbers(f"{source} {test.customer} {test.goal} {test.first_message}")
        if made_up := _numbers(" ".join(test.success_criteria)) - known:
            raise ValueError(f"a criterion has the number {min(made_up)}, which you were not given")

    request = [{"role": "system", "content": prompt}, {"role": "user", "content": json.dumps(case, ensure_ascii=False)}]
    return _as_test(await model.structured(request, DraftedTest, usable))


def _as_test(answer: DraftedTest) -> Test:
    try:
        return Test.parse({**dict(answer), "name": shorten(answer.name, 80), "max_turns": 4})
    except Invalid as error:
        raise ValueError(shorten(str(error), 200).rstrip(".")) from None


def _numbers(text: str) -> set[str]:
    return {digits.lstrip("0") for digits in re.findall(r"\d+", text)} - {""}
