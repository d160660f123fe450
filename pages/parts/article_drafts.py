"""Articles that are being written. They outlast leaving the screen, but not a reload."""

from dataclasses import dataclass, field

import streamlit as st

from core.records.article import Article
from core.records.base import new_id
from core.records.saved import SavedAgent
from pages.parts import draft_notices
from pages.parts.screens import go


@dataclass
class Draft:
    address: dict[str, str]
    opened: Article | None
    """As it was opened, so that saving can tell if someone else has changed it since."""
    typed: dict[str, str]
    key: str = field(default_factory=new_id)

    @property
    def has_work(self) -> bool:
        return self.typed != _fields_of(self.opened)

    def keep(self, name: str) -> None:
        self.typed[name] = st.session_state[f"{name}-{self.key}"]

    def forget(self) -> None:
        _drafts().pop(self.key, None)


def current() -> Draft | None:
    """The one at this address."""
    return next((draft for draft in _drafts().values() if draft.address == st.query_params.to_dict()), None)


def start(opened: Article | None) -> Draft:
    draft = Draft(st.query_params.to_dict(), opened, _fields_of(opened))
    _drafts()[draft.key] = draft
    return draft


def offer_unsaved(agent: SavedAgent) -> None:
    for draft in list(_drafts().values()):
        if not draft.has_work:
            draft.forget()
        elif draft.address["agent"] == agent.id:
            name = draft.typed["title"].strip() or "Untitled"
            if draft_notices.offer_to_continue(name, draft.key, draft.forget):
                go("knowledge", **draft.address)


def _fields_of(article: Article | None) -> dict[str, str]:
    return {"title": article.title, "body": article.body} if article else {"title": "", "body": ""}


def _drafts() -> dict[str, Draft]:
    drafts: dict[str, Draft] = st.session_state.setdefault("article_drafts", {})
    return drafts
