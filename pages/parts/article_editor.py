"""One article: reading, writing, replacing and deleting it."""

import streamlit as st

from core.files import DOCUMENT_TYPES, read_articles
from core.records.article import Article
from core.records.errors import Conflict
from core.records.saved import SavedAgent
from core.records.text import listed
from core.workspace import Actor, agents
from core.workspace.knowledge import CoveredArticle
from pages.parts import article_drafts, test_editor, text, uploads, widgets
from pages.parts.article_drafts import Draft
from pages.parts.screens import go, link
from pages.parts.text import md

_TESTS_NAMED = 5


def draw(actor: Actor, agent: SavedAgent, covered: CoveredArticle | None) -> None:
    """With no article, the form for a new one."""
    link("knowledge", "All articles", "arrow_back", agent=agent.id)
    if covered and not actor.person.can("editor"):
        widgets.heading(covered.article.title, _reached_by(covered))
        text.plain(covered.article.body)
        return
    draft = article_drafts.current() or article_drafts.start(covered.article if covered else None)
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
        _forget_draft()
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


def _form(actor: Actor, agent: SavedAgent, draft: Draft) -> None:
    opened, typed, problems = draft.opened, draft.typed, widgets.Problems()
    # A click that leaves a field may leave the screen too, and then the form is not drawn again.
    st.text_input("Title", typed["title"], key=f"title-{draft.key}", on_change=draft.keep, args=("title",))
    problems.beside("title")
    st.text_area("Text", typed["body"], height=400, key=f"body-{draft.key}", on_change=draft.keep, args=("body",))
    problems.beside("body")
    with st.container(horizontal=True, vertical_alignment="center"):
        save = st.button("Save", type="primary")
        if st.button("Cancel"):
            draft.forget()
            go("knowledge", agent=agent.id)
        if draft.has_work:
            st.caption("Not saved yet. Cancel discards your changes.")
    if save:
        with problems.shown():
            edited = Article.parse({**typed, "id": opened.id if opened else ""})
            try:
                _save(actor, agent, opened, edited)
            except Conflict as conflict:
                _conflict(actor, agent, draft, edited, str(conflict))


def _save(actor: Actor, agent: SavedAgent, opened: Article | None, edited: Article) -> None:
    changed = agents.save_article(actor, agent.id, opened, edited)
    widgets.say_next(f'Saved "{edited.title}".' if changed else "Nothing had changed.")
    _forget_draft()
    go("knowledge", agent=agent.id)


def _forget_draft() -> None:
    if draft := article_drafts.current():
        draft.forget()


def _conflict(actor: Actor, agent: SavedAgent, draft: Draft, mine: Article, cause: str) -> None:
    """Shows what the other person saved. Saving again is then a choice, not an accident."""
    key = draft.opened.key if draft.opened else mine.key
    draft.opened = next((one for one in agents.spec(actor, agent.id).articles if one.key == key), None)
    st.error(md(f"{cause} Press Save again to keep your version, or Cancel to leave theirs."))
    if draft.opened:
        st.caption("Keeping yours would change theirs like this:")
        text.diff(draft.opened.body, mine.body)
