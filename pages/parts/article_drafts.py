"""Articles that are being written. Only one with changes is kept, so an untouched form never goes stale."""

from dataclasses import dataclass

import streamlit as st

from core.records.article import Article
from core.records.base import digest
from core.records.errors import Overtaken
from core.records.saved import SavedAgent
from core.workspace import Actor
from pages.parts import draft_notices, unsaved
from pages.parts.screens import go


@dataclass
class Draft:
    kept_in: dict[str, "Draft"]
    address: dict[str, str]
    opened: Article | None
    """As it was opened, so that saving can tell if someone else has changed it since."""
    typed: dict[str, str]
    conflict: Overtaken | None = None

    @property
    def key(self) -> str:
        return digest(self.address)

    @property
    def name(self) -> str:
        return self.typed["title"].strip() or "Untitled"

    @property
    def has_work(self) -> bool:
        return self.typed != _fields_of(self.opened)

    def field(self, name: str) -> str:
        """The key of a field, which then shows this draft's text."""
        key = f"{name}-{self.key}"
        if st.session_state.get(key) != self.typed[name]:
            st.session_state[key] = self.typed[name]
        return key

    def keep(self, name: str) -> None:
        value = st.session_state[f"{name}-{self.key}"]
        # A quick click on the next screen sends the field once more, after it was saved or discarded.
        if value == self.typed[name]:
            return
        # Another tab may have begun a draft of this article.
        draft = self.kept_in.setdefault(self.key, self)
        draft.typed[name] = value
        if not draft.has_work:
            self.forget()

    def forget(self) -> None:
        self.kept_in.pop(self.key, None)


def current(actor: Actor) -> Draft | None:
    """The one at this address."""
    return unsaved.of(actor, Draft).get(digest(st.query_params.to_dict()))


def start(actor: Actor, opened: Article | None) -> Draft:
    return Draft(unsaved.of(actor, Draft), st.query_params.to_dict(), opened, _fields_of(opened))


def offer_unsaved(actor: Actor, agent: SavedAgent) -> None:
    for draft in list(unsaved.of(actor, Draft).values()):
        if draft.address["agent"] == agent.id and draft_notices.offer_to_continue(draft.name, draft.key, draft.forget):
            go("knowledge", **draft.address)


def _fields_of(article: Article | None) -> dict[str, str]:
    return {"title": article.title, "body": article.body} if article else {"title": "", "body": ""}
