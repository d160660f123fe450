"""What differs between two versions of an agent, and which of it touched a chat."""

from collections.abc import Sequence

import yaml

from core.records.agent import AgentSettings, AgentSpec
from core.records.change import Edit
from core.records.chat import Transcript, handoff_in
from core.records.text import counted, fold, listed

_TITLES = {
    "language": "the language",
    "search": "the search method",
    "handoff": "the handoff settings",
    "endpoint": "the bot's connection",
    "kind": "the kind of agent",
}
_NO_EFFECT = {"name", "monthly_message_cap"}
_READ_BY_FAQ = {"kind", "language", "search", "embedding_model"}


def setting_title(key: str) -> str:
    return _TITLES.get(key, f"the {key.replace('_', ' ')}")


def edits_between(old: AgentSpec, new: AgentSpec) -> list[Edit]:
    before, after = ({article.key: article for article in spec.articles} for spec in (old, new))
    edits = [
        Edit(part="article", key=key, title=article.title, how="changed" if key in before else "added")
        for key, article in after.items()
        if before.get(key) is not article and before.get(key) != article
    ]
    edits += [
        Edit(part="article", key=key, title=a.title, how="removed") for key, a in before.items() if key not in after
    ]
    return edits + [
        Edit(part="setting", key=key, title=setting_title(key), how="changed")
        for key in AgentSettings.model_fields
        if getattr(old.settings, key) != getattr(new.settings, key)
    ]


def that_matter(edits: Sequence[Edit]) -> list[Edit]:
    """Without those that cannot change an answer."""
    return [edit for edit in edits if edit.part == "article" or edit.key not in _NO_EFFECT]


def describe(edits: Sequence[Edit]) -> str:
    """As in "3 articles and the instructions"."""
    articles = sum(edit.part == "article" for edit in edits)
    settings = [edit.title for edit in edits if edit.part == "setting"]
    return listed([counted(articles, "article")] * bool(articles) + settings)


def text_of(edit: Edit, spec: AgentSpec) -> str:
    """The edited part as it stands in this version; empty if it is not there."""
    if edit.part == "article":
        return next((f"{a.title}\n\n{a.body}" for a in spec.articles if a.key == edit.key), "")
    return setting_text(spec.settings, edit.key)


def setting_text(settings: AgentSettings, key: str) -> str:
    value = settings.model_dump(mode="json", include={key}, exclude_defaults=True).get(key, getattr(settings, key))
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        return "\n".join(value)
    if isinstance(value, list | dict):
        return yaml.safe_dump(value, allow_unicode=True, sort_keys=False, width=10_000)
    return "" if value in (None, ()) else str(value)


def touching(edits: Sequence[Edit], settings: AgentSettings, old: Transcript, new: Transcript) -> list[Edit]:
    """The edits that these two chats met: an article that they were given differently, or a setting in use."""
    given_before, given_after = ({p for message in chat for p in message.passages} for chat in (old, new))
    differing = given_before ^ given_after
    # An outside bot names its sources without showing their text.
    named = {fold(passage.title) for passage in given_before | given_after if not passage.article}
    keys = {passage.article for passage in differing}

    def touched(edit: Edit) -> bool:
        if edit.part == "article":
            return edit.key in keys or fold(edit.title) in named
        if edit.key == "handoff":
            return bool(handoff_in(old) or handoff_in(new))
        return settings.kind != "faq" or edit.key in _READ_BY_FAQ

    return list(filter(touched, that_matter(edits)))
