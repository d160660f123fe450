"""One article: reading, writing, replacing and deleting it."""

import streamlit as st

from core.files import DOCUMENT_TYPES, read_articles
from core.records.article import Article
from core.records.errors import Overtaken
from core.records.saved import SavedAgent
from core.records.text import listed
from core.workspace import Actor, agents
from core.workspace.knowledge import CoveredArticle
from pages.parts import article_drafts, conflicts, draft_notices, test_editor, text, uploads, widgets
from pages.parts.article_drafts import Draft
from pages.parts.screens import go, link

_TESTS_NAMED = 5
_DISCARDS = "This discards what you typed in the form and have not saved."


def draw(actor: Actor, agent: SavedAgent, covered: CoveredArticle | None) -> None:
    """With no article, the form for a new one."""
    link("knowledge", "All articles", "arrow_back", agent=agent.id)
    if covered and not actor.person.can("editor"):
        widgets.heading(covered.article.title, _reached_by(covered))
        text.plain(covered.article.body)
        return
    draft = article_drafts.current(actor) or article_drafts.start(actor, covered.article if covered else None)
    title = draft.opened.title if draft.opened else "New article"
    with widgets.heading(title, _reached_by(covered) if covered else agent.name):
        if draft.opened:
            _actions(actor, agent, draft, draft.opened)
    _form(actor, agent, draft)


def _reached_by(covered: CoveredArticle) -> str:
    names = [f'"{name}"' for name in covered.tests]
    return f"Reached by {listed(names, _TESTS_NAMED)}" if names else "No test is known to reach this article"


def _actions(actor: Actor, agent: SavedAgent, draft: Draft, opened: Article) -> None:
    def delete() -> str:
        agents.save_article(actor, agent.id, opened, None)
        _leave(agent, draft)
        return f'Deleted "{opened.title}".'

    if st.button("Add a test", icon=":material/add:"):
        test_editor.open_for_article(actor, agent.id, opened)
    if st.button("Replace with a file", icon=":material/upload:"):
        _replace(actor, agent, draft, opened)
    if st.button("Delete", icon=":material/delete:"):
        consequence = f"You can bring the saved article back from Versions. {_DISCARDS * draft.has_work}"
        widgets.confirm(f'Delete "{opened.title}"?', consequence, "Delete", delete)


@st.dialog("Replace with a file", width="large")
def _replace(actor: Actor, agent: SavedAgent, draft: Draft, opened: Article) -> None:
    if draft.has_work:
        widgets.toned("unsure", _DISCARDS)
    file = st.file_uploader("Markdown, text, HTML, PDF or Word", DOCUMENT_TYPES, max_upload_size=uploads.MAX_MB)
    if file is None:
        st.caption("The article keeps its title. You will see what would change before anything is saved.")
        return
    with widgets.refusals_shown():
        read = uploads.remembered("article-read", file.file_id, lambda: read_articles([uploads.upload_of(file)]))
        edited = opened.but(body=read.articles[0].body)
        text.diff(opened.body, edited.body)
        if st.button("Discard my text and replace" if draft.has_work else "Replace", type="primary"):
            _save(actor, agent, draft, opened, edited)


def _form(actor: Actor, agent: SavedAgent, draft: Draft) -> None:
    problems = widgets.Problems()
    # A click that leaves a field may leave the screen too, and then the form is not drawn again.
    st.text_input("Title", key=draft.field("title"), on_change=draft.keep, args=("title",))
    problems.beside("title")
    st.text_area("Text", height=400, key=draft.field("body"), on_change=draft.keep, args=("body",))
    problems.beside("body")
    if _save_pressed(agent, draft):
        opened = draft.conflict.theirs if draft.conflict else draft.opened
        known = opened or draft.opened
        with problems.shown():
            try:
                _save(actor, agent, draft, opened, Article.parse({**draft.typed, "id": known.id if known else ""}))
            except Overtaken as conflict:
                draft.conflict = conflict
                st.rerun()


def _save_pressed(agent: SavedAgent, draft: Draft) -> bool:
    if draft.conflict:
        return conflicts.keeps_mine(
            draft.conflict, _in_words, _in_words(draft.typed), draft.key, lambda: _leave(agent, draft)
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        save, cancel = st.button("Save", type="primary"), st.button("Cancel")
        if draft.has_work:
            st.caption("Not saved yet.")
    if cancel and draft.has_work:
        draft_notices.confirm_discarding(draft.name, lambda: _leave(agent, draft))
    elif cancel:
        go("knowledge", agent=agent.id)
    return save


def _in_words(article: Article | dict[str, str]) -> str:
    return "{title}\n\n{body}".format_map(dict(article))


def _save(actor: Actor, agent: SavedAgent, draft: Draft, opened: Article | None, edited: Article) -> None:
    changed = agents.save_article(actor, agent.id, opened, edited)
    widgets.say_next(f'Saved "{edited.title}".' if changed else "Nothing had changed.")
    draft.forget()
    go("knowledge", agent=agent.id)


def _leave(agent: SavedAgent, draft: Draft) -> None:
    """The caller draws the screen again."""
    draft.forget()
    st.query_params.from_dict({"agent": agent.id})
