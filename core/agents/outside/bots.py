"""The two kinds of outside bot: any JSON endpoint, and a Chat Completions endpoint."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from pydantic import JsonValue

from core.agents.briefing import briefing
from core.agents.outside.answers import BotAnswer
from core.agents.outside.line import Line
from core.agents.outside.reports import with_reports
from core.agents.tool_loop import ToolLoop, spoken
from core.llm import Answer
from core.records.agent import AgentSettings
from core.records.base import Json
from core.records.chat import Message, Transcript, customer_turn
from core.records.errors import Undecided
from core.records.text import listed
from core.sandbox import Sandbox


@dataclass(frozen=True)
class HttpBot:
    line: Line

    async def reply(self, transcript: Transcript) -> Message:
        endpoint, answer = self.line.endpoint, await self.ask(transcript)
        reply = Message(role="agent", text=answer.text(endpoint.reply))
        reply = with_reports(reply, [answer], self.line, customer_turn(transcript))
        return reply if reply.text else spoken(reply, _no_reply(answer, endpoint.reply))

    async def ask(self, transcript: Transcript) -> BotAnswer:
        messages: JsonValue = [
            {"role": "user" if message.role == "customer" else "assistant", "content": message.text}
            for message in transcript
        ]
        return await self.line.say(self.line.endpoint.url, {"message": transcript[-1].text, "messages": messages})


def _no_reply(answer: BotAnswer, path: str) -> str:
    cause = f"The bot's answer has no text at {path}." if path else "The bot's reply field is not chosen."
    others = [each for each in answer.text_paths() if each][:5]
    return f"{cause} It has text at {listed(others)}." if others else "The bot sent an empty reply."


@dataclass(frozen=True)
class OpenAiBot:
    settings: AgentSettings
    line: Line
    sandbox: Sandbox

    async def reply(self, transcript: Transcript) -> Message:
        answers: list[BotAnswer] = []

        async def complete(messages: Sequence[Json], tools: list[Json] | None) -> Answer:
            answers.append(await self.ask(messages, tools))
            return read_completion(answers[-1])

        told = briefing(self.settings, self.line.customer_note)
        reply = await ToolLoop(self.settings, self.sandbox, "The bot").reply(told, transcript, complete)
        reply = with_reports(reply, answers, self.line, customer_turn(transcript))
        return spoken(reply, "The bot sent an empty reply.")

    async def ask(self, messages: Sequence[Json], tools: list[Json] | None = None) -> BotAnswer:
        fields = {
            "model": self.settings.model or None,
            "messages": list(messages),
            "temperature": self.settings.temperature,
            "tools": tools,
        }
        given = {name: value for name, value in fields.items() if value is not None}
        return await self.line.say(_completions_url(self.line.endpoint.url), {}, given)


def _completions_url(url: str) -> str:
    """People give the whole address, or the base that SDKs take, which ends in a version."""
    parts = urlsplit(url)
    path = parts.path.rstrip("/")
    is_base = re.search(r"(^|/v\d\w*|/openai)$", path)
    return parts._replace(path=f"{path}/chat/completions").geturl() if is_base else url


def read_completion(answer: BotAnswer) -> Answer:
    try:
        whole = Answer.from_completion(_assembled(answer) if answer.streamed else answer.parts[0])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Undecided("The bot's answer is not in the Chat Completions format. Check its address.") from None
    if whole.defect:
        raise Undecided(f"The bot's answer {whole.defect}.")
    return whole


def _assembled(answer: BotAnswer) -> Json:
    """A stream of deltas, as the completion that they add up to."""
    calls: dict[int, Json] = {}
    for piece in answer.values("choices[0].delta.tool_calls"):
        call = calls.setdefault(piece.get("index", 0), {"id": piece.get("id"), "function": {}})
        for field, text in piece.get("function", {}).items():
            call["function"][field] = answer.scrub.text(call["function"].get(field, "") + (text or ""))
    content = answer.scrub.text("".join(answer.values("choices[0].delta.content")))
    finish_reason = next(iter(answer.values("choices[0].finish_reason")), None)
    message = {"content": content, "tool_calls": list(calls.values())}
    return {"choices": [{"message": message, "finish_reason": finish_reason}]}
