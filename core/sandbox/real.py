"""The only two tools that reach the world: a GET action and web search."""

import asyncio
import html
import json

from core.records.base import Json
from core.records.errors import Undecided
from core.records.requests import slots_in
from core.records.tools import Action, SearchService
from core.sandbox.templates import Template
from core.sandbox.web import NeverSent, Request, Response, Web

SECONDS = 15.0
MOST_CHARACTERS = 20_000
SEARCH_RESULTS = 5
WAITS = (0.5, 1.5, 4.0)
"""Seconds before each further try. Reading is safe to repeat."""


async def get(web: Web, action: Action, arguments: Json) -> Json:
    """What the agent is told. Raises Undecided for an outage, which must not fail a test."""
    who = f"The server of the action {action.name}"
    template = Template(web.secrets, dict.fromkeys(action.parameters, "") | arguments)
    in_url = slots_in(action.url, "value")
    try:
        url = template.url(action.url, {name: v for name, v in arguments.items() if name not in in_url})
    except ValueError as error:
        return {"error": f"Not called: {error}."}
    headers = {**template.headers(action.headers), "X-Rehearsal-Test": "1"}
    response = await _read(web, who, Request("GET", url, headers, SECONDS))
    if response.status >= 400:
        return {"error": f"The server answered {response.status}.", "details": _content(web, response)}
    if response.status >= 300:
        return {"error": f"The server answered {response.status}, a redirect, which is not followed."}
    return {"result": _content(web, response)}


async def search_web(web: Web, service: SearchService, query: str) -> Json:
    """Brave's web search, which takes at most 50 words and 400 characters."""
    asked: Json = {"q": " ".join(query.split()[:50])[:400], "count": SEARCH_RESULTS, "text_decorations": False}
    headers = {"Accept": "application/json", "X-Subscription-Token": service.key.strip()}
    request = Request("GET", Template(web.secrets, {}).url(service.url, asked), headers, SECONDS)
    response = await _read(web, "The search service", request)
    if response.status != 200:
        raise Undecided(f"The search service answered {response.status}. Check its key in Settings.")
    try:
        # The "web" part is left out when nothing was found.
        pages = (web.scrub.json(response.raw).get("web") or {}).get("results", [])
        return {"result": [_page(page) for page in pages[:SEARCH_RESULTS]]}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Undecided("The search service sent no search results. Check its address in Settings.") from None


def _page(page: Json) -> Json:
    summary = html.unescape(page.get("description") or "")[:1000]
    return {"title": html.unescape(page["title"]), "url": page["url"], "summary": summary}


async def _read(web: Web, who: str, request: Request) -> Response:
    for wait in WAITS:
        try:
            response = await web.send(who, request)
            if response.status not in (429, 502, 503):
                break
        except NeverSent:
            pass
        await asyncio.sleep(wait)
    else:
        response = await web.send(who, request)
    if response.status == 401:
        raise Undecided(f"{who} refused the key (401). An admin can correct it in Settings.")
    if response.status >= 500 or response.status == 429:
        raise Undecided(f"{who} failed or was too busy ({response.status}).")
    return response


def _content(web: Web, response: Response) -> object:
    try:
        content = web.scrub.json(response.raw)
        text = json.dumps(content, ensure_ascii=False)
    except ValueError:
        # Twice what is kept, so that no secret is cut in two before it is found.
        content = text = web.scrub.text(response.raw[: 2 * MOST_CHARACTERS])
    return content if len(text) <= MOST_CHARACTERS else f"{text[:MOST_CHARACTERS]} [cut off: too long]"
