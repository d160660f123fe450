"""One message to a bot, to see what it answers and where its reply stands."""

import json

from core.agents.outside.answers import BotAnswer
from core.agents.outside.bots import HttpBot, OpenAiBot, read_completion
from core.agents.outside.line import Line
from core.agents.outside.outline import has_field
from core.llm import Throttle
from core.llm.retries import Retries
from core.records.agent import AgentSettings
from core.records.base import Record
from core.records.chat import Message
from core.records.errors import Invalid
from core.records.journal import NoJournal
from core.records.test import Situation
from core.sandbox import HIDDEN, Sandbox, Web

MOST_SHOWN = 20_000


class Trial(Record):
    raw: str
    """The answer as it came, without secrets."""
    replies: dict[str, str]
    """Each path that could be the reply, with its text; the likeliest first."""
    absent: tuple[str, ...]
    """Those of the paths for tools, sources and handoff that lead nowhere in this answer."""


async def send_test_message(settings: AgentSettings, web: Web, text: str) -> Trial:
    """The caller has checked `refusal_to_run`."""
    if settings.endpoint is None:
        raise Invalid("Only a bot that runs elsewhere can be sent a test message.")
    line = Line(settings.endpoint, web, Retries(Throttle()), NoJournal())
    if settings.kind == "openai":
        bot = OpenAiBot(settings, line, Sandbox({}, Situation.parse({}), web, NoJournal()))
        answer = await bot.ask([{"role": "user", "content": text}])
        replies = {"": read_completion(answer).text}
    else:
        answer = await HttpBot(line).ask([Message(role="customer", text=text)])
        # A bot that repeats the message would otherwise offer it as its reply.
        replies = dict(sorted(answer.text_paths().items(), key=lambda each: each[1] == text.strip()))
    reported = filter(None, (line.endpoint.tools, line.endpoint.sources, line.endpoint.handoff))
    absent = tuple(path for path in reported if not has_field([answer], path))
    return Trial(raw=_shown(answer)[:MOST_SHOWN], replies=replies, absent=absent)


def _shown(answer: BotAnswer) -> str:
    if not answer.streamed:
        body = answer.parts[0]
        return body if isinstance(body, str) else json.dumps(body, ensure_ascii=False, indent=2)
    if any(HIDDEN in text for text in answer.text_paths().values()):
        return "The events are not shown, because together they spell a secret."
    return "\n".join(json.dumps(part, ensure_ascii=False) for part in answer.parts)
