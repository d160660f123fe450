"""One conversation with an outside bot. A message that may have arrived is never sent again."""

import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import JsonValue

from core.agents.outside.answers import BotAnswer, read_answer
from core.llm.retries import Passing, Retries, retry_after
from core.records.base import Json
from core.records.errors import Undecided
from core.records.journal import Entry, Journal
from core.records.outside import BotEndpoint, BotRequest
from core.records.text import shorten
from core.sandbox import NeverSent, Request, Response, Template, Web


@dataclass
class Conversation:
    """What a bot knows one chat by."""

    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    cookies: dict[str, str] = field(default_factory=dict, repr=False)
    opened: bool = False


@dataclass
class Line:
    endpoint: BotEndpoint
    web: Web
    retries: Retries
    journal: Journal
    customer_note: str = ""
    conversation: Conversation = field(default_factory=Conversation)
    heard: list[BotAnswer] = field(default_factory=list, repr=False)
    """The answers to what was said on this line."""

    async def say(self, url: str, values: Mapping[str, JsonValue], adding: Json | None = None) -> BotAnswer:
        """Send the endpoint's request to `url`. `adding` joins the body after it has been filled in."""
        await self._open()
        template = self._template(values)
        body = template.body(self.endpoint.body)
        if adding:
            body = {**body, **adding} if isinstance(body, dict) else adding
        self.heard.append(answer := await self._exchange(self.endpoint.but(url=url), template, body))
        return answer

    async def _open(self) -> None:
        if (opening := self.endpoint.opening) and not self.conversation.opened:
            template = self._template({})
            answer = await self._exchange(opening, template, template.body(opening.body))
            if path := opening.conversation_id:
                if not (given := answer.text(path)):
                    raise Undecided(f"The answer that opens a conversation has no id at {path}.")
                self.conversation.id = given
            self.conversation.opened = True

    def _template(self, values: Mapping[str, JsonValue]) -> Template:
        known = {"conversation_id": self.conversation.id, "customer_note": self.customer_note}
        return Template(self.web.secrets, {**known, **values})

    async def _exchange(self, asked: BotRequest, template: Template, body: JsonValue) -> BotAnswer:
        try:
            url = template.url(asked.url)
        except ValueError as error:
            raise Undecided(f"The bot was not called: {error}.") from None
        headers = {**template.headers(self.endpoint.headers), "X-Rehearsal-Test": "1"}
        request = Request(asked.method, url, headers, self.endpoint.timeout, body, dict(self.conversation.cookies))

        async def ask() -> Entry:
            started = time.monotonic()
            answer = read_answer(await self.retries.call(lambda: self._send(request)), self.web.scrub)
            # The journal notes only that the bot was asked. It has state, so its answers are never reused.
            answers.append(answer)
            return Entry(answer={}, seconds=time.monotonic() - started)

        answers: list[BotAnswer] = []
        await self.journal.answer("bot", {"url": asked.url, "conversation": self.conversation.id}, ask)
        return answers[0]

    async def _send(self, request: Request) -> Response:
        """Raises Passing, which is tried again, only where the bot cannot have taken the message."""
        try:
            response = await self.web.send("The bot", request)
        except NeverSent as error:
            raise Passing("down", str(error)) from None
        if response.status == 429:
            raise Passing("busy", "The bot stayed too busy to answer (429).", retry_after(response.headers))
        if response.status >= 300:
            raise Undecided(self._refusal(response))
        if not response.whole:
            raise Undecided("The bot's answer was larger than 5 MB.")
        self.conversation.cookies |= response.cookies
        return response

    def _refusal(self, response: Response) -> str:
        if response.status < 400:
            return f"The bot's address redirects ({response.status}). Give the address that it leads to."
        if response.status in (401, 403):
            return f"The bot refused the key ({response.status}). An admin can check its headers and secrets."
        said = shorten(self.web.scrub.text(response.raw[:20_000]), 300)
        return f"The bot answered with an error ({response.status}).{f' It said: {said}' if said else ''}"
