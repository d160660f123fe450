"""What an agent's claims are checked against."""

import re

from core.judge import Sources
from core.knowledge import Index
from core.records.agent import AgentSettings, AgentSpec
from core.records.article import Passage
from core.records.chat import Transcript
from core.records.test import Test

MOST_PASSAGES_FOUND = 40
_PASSAGES_A_SENTENCE = 3
_MOST_SENTENCES = 200
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[\n。！？]+")


async def sources_for(spec: AgentSpec, index: Index, test: Test, transcript: Transcript) -> Sources | None:
    """None when there is nothing to check against."""
    settings = spec.settings
    passages = [passage for message in transcript for passage in message.passages if passage.text]
    instructions = _instructions(settings, test)
    if settings.runs_elsewhere:
        # It has knowledge of its own, so without a copy even its true claims would look made up.
        known = bool(spec.articles or passages)
        passages += await _look_up(index, transcript)
    else:
        known = bool(spec.articles or instructions or any(message.tools for message in transcript))
    if not known:
        return None
    return Sources(
        instructions=instructions,
        passages=tuple(sorted({(passage.title, passage.text) for passage in passages})),
        has_unseen_tools=settings.runs_elsewhere,
    )


def _instructions(settings: AgentSettings, test: Test) -> tuple[str, ...]:
    told = [
        settings.instructions,
        *settings.guardrails,
        *(action.description for action in settings.actions),
        *(step.text for procedure in settings.procedures for step in procedure.steps if not step.act),
        settings.handoff.message if settings.handoff else "",
        test.customer_note,
    ]
    return tuple(filter(None, told))


async def _look_up(index: Index, transcript: Transcript) -> list[Passage]:
    """A reply may draw on several articles, so each sentence is looked up, and gets its best match in first."""
    replies_first = sorted(transcript, key=lambda message: message.role != "agent")
    sentences = dict.fromkeys(s for message in replies_first for s in _SENTENCE_END.split(message.text) if s)
    found = [await index.search(each, _PASSAGES_A_SENTENCE) for each in list(sentences)[:_MOST_SENTENCES]]
    ranked = (matches[rank] for rank in range(_PASSAGES_A_SENTENCE) for matches in found if rank < len(matches))
    return list(dict.fromkeys(ranked))[:MOST_PASSAGES_FOUND]
