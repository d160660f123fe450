"""One article: reading, writing, replacing and deleting it."""

from dataclasses import dataclass, field

import streamlit as st

from core.files import DOCUMENT_TYPES, read_articles
from core.records.article import Article
from core.records.base import new_id
from core.records.errors import Conflict
from core.records.saved import SavedAgent
from core.records.text import listed
from core.workspace import Actor, agents
from core.workspace.knowledge import CoveredArticle
from pages.parts import test_editor, text, uploads, widgets
from pages.parts.screens import go, link
from pages.parts.text import md

_DRAFT = "article_draft"
_TESTS_NAMED = 5


@dataclass
class _Draft:
    """Keeps the article as it was opened, so that saving can tell if someone else has changed it since."""

    address: object
    opened: Article | None
    key: str = field(default_factory=new_id)


def forget_draft() -> None:
    st.session_state.pop(_DRAFT, None)


def has_draft() -> bool:
    return _DRAFT in st.session_state and st.session_state[_DRAFT].address == st.query_params.to_dict()


def draw(actor: Actor, agent: SavedAgent, covered: CoveredArticle | None) -> None:
    """With no article, the form for a new one."""
    link("knowledge", "All articles", "arrow_back", agent=agent.id)
    if covered and not actor.person.can("editor"):
        widgets.heading(covered.article.title, _reached_by(covered))
        text.plain(covered.article.body)
        return
    if not has_draft():
        opened = covered.article if covered else None
        st.session_state[_DRAFT] = _Draft(st.query_params.to_dict(), opened)
    draft: _Draft = st.session_state[_DRAFT]
    title = draft.opened.title if draft.opened else "New article"
    with widgets.heading(title, _reached_by(covered) if covered else agent.name):
        if draft.opened:
            _actions(actor, agent, draft.opened)
    _form(actor, agent, draft)


def _reached_by(covered: CoveredArticle) -> str:
    names = [f'"{name}"' for name in covered.tests]
    return f"Reached by {listed(names, _TESTS_NAMED)}" if names else "No test is known to reach this article"


def _actions(actor: Actor, agent: SavedAgent, opened: Article) -> None:
    def delete() -> str:
        agents.save_article(actor, agent.id, opened, None)
        st.query_params.from_dict({"agent": agent.id})
        return f'Deleted "{opened.title}".'

    if st.button("Add a test", icon=":material/add:"):
        test_editor.open_for_article(actor, agent.id, opened.title)
    if st.button("Replace with a file", icon=":material/upload:"):
        _replace(actor, agent, opened)
    if st.button("Delete", icon=":material/delete:"):
        widgets.confirm(f'Delete "{opened.title}"?', "You can bring it back from Versions.", "Delete", delete)


@st.dialog("Replace with a file", width="large")
def _replace(actor: Actor, agent: SavedAgent, opened: Article) -> None:
    file = st.file_uploader("Markdown, text, HTML, PDF or Word", DOCUMENT_TYPES, max_upload_size=uploads.MAX_MB)
    if file is None:
        st.caption("The article keeps its title. You will see what would change before anything is saved.")
        return
    with widgets.refusals_shown():
        read = uploads.remembered("article-read", file.file_id, lambda: read_articles([uploads.upload_of(file)]))
        edited = opened.but(body=read.articles[0].body)
        text.diff(opened.body, edited.body)
        if st.button("Replace", type="primary"):
            _save(actor, agent, opened, edited)


def _form(actor: Actor, agent: SavedAgent, draft: _Draft) -> None:
    opened, problems = draft.opened, widgets.Problems()
    with st.form(draft.key, border=False, enter_to_submit=False):
        title = st.text_input("Title", opened.title if opened else "", key=f"title-{draft.key}")
        problems.beside("title")
        body = st.text_area("Text", opened.body if opened else "", height=400, key=f"body-{draft.key}")
        problems.beside("body")
        with st.container(horizontal=True):
            save = st.form_submit_button("Save", type="primary")
            if st.form_submit_button("Cancel"):
                go("knowledge", agent=agent.id)
    if save:
        with problems.shown():
            edited = Article.parse({"title": title, "body": body, "id": opened.id if opened else ""})
            try:
                _save(actor, agent, opened, edited)
            except Conflict as conflict:
                _conflict(actor, agent, draft, edited, str(conflict))


def _save(actor: Actor, agent: SavedAgent, opened: Article | None, edited: Article) -> None:
    changed = agents.save_article(actor, agent.id, opened, edited)
    widgets.say_next(f'Saved "{edited.title}".' if changed else "Nothing had changed.")
    go("knowledge", agent=agent.id)


def _conflict(actor: Actor, agent: SavedAgent, draft: _Draft, mine: Article, cause: str) -> None:
    """Shows what the other person saved. Saving again is then a choice, not an accident."""
    key = draft.opened.key if draft.opened else mine.key
    draft.opened = next((one for one in agents.spec(actor, agent.id).articles if one.key == key), None)
    st.error(md(f"{cause} Press Save again to keep your version, or Cancel to leave theirs."))
    if draft.opened:
        st.caption("Keeping yours would change theirs like this:")
        text.diff(draft.opened.body, mine.body)
