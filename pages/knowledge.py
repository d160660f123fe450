"""Knowledge: the agent's articles, which of them the tests reach, and what a question would find."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.records.article import Article
from core.records.base import new_id
from core.records.saved import SavedAgent
from core.records.text import counted, shorten
from core.workspace import Actor, knowledge, overview
from core.workspace.knowledge import Coverage, CoveredArticle
from pages.parts import article_drafts, article_editor, article_upload, run_controls, test_editor, text, widgets
from pages.parts.screens import article_address, go, link
from pages.parts.text import md

_LINE = 115


def draw(actor: Actor, agent: SavedAgent) -> None:
    can_edit, query = actor.person.can("editor"), st.query_params
    if can_edit and "upload" in query:
        article_upload.draw(actor, agent)
        return
    coverage = knowledge.coverage(actor, agent.id)
    opened = coverage.named(query["article"], query.get("id", "")) if "article" in query else None
    # A draft outlives its article, so that what was typed is not lost if someone else deletes it.
    if opened or (can_edit and ("new" in query or article_drafts.current(actor))):
        article_editor.draw(actor, agent, opened)
        return
    article_upload.forget_files()
    buttons = _heading(agent, coverage)
    if can_edit:
        article_drafts.offer_unsaved(actor, agent)
    if "article" in query:
        st.warning(md(f'There is no article called "{query["article"]}" now. Versions has the earlier ones.'))
    if not coverage.articles:
        buttons = _nothing_yet(agent, can_edit=can_edit)
    if can_edit:
        _adding(agent, buttons)
    if not coverage.articles:
        return
    _unchecked(actor, agent)
    articles, search = st.tabs(["Articles", "What would a question find?"], key="knowledge", on_change="rerun")
    if search.open:
        with search:
            _search(actor, agent, coverage)
    else:
        with articles:
            _articles(actor, agent, coverage, can_edit=can_edit)


def _heading(agent: SavedAgent, coverage: Coverage) -> DeltaGenerator:
    about = [agent.name, counted(len(coverage.articles), "article")]
    about += ["a reference copy: editing it does not change your bot"] * agent.settings.runs_elsewhere
    return widgets.heading("Knowledge", " · ".join(about))


def _adding(agent: SavedAgent, buttons: DeltaGenerator) -> None:
    if buttons.button("Upload", icon=":material/upload:"):
        go("knowledge", agent=agent.id, upload="1")
    if buttons.button("Write an article", type="primary", icon=":material/add:"):
        go("knowledge", agent=agent.id, new=new_id())


def _nothing_yet(agent: SavedAgent, *, can_edit: bool) -> DeltaGenerator:
    why = (
        "With a copy of your bot's articles, Rehearsal can show what changed, draft tests and check facts."
        if agent.settings.runs_elsewhere
        else "The agent answers from its articles."
    )
    how = "Upload your help centre, or write the first one." if can_edit else "An editor can add them."
    return widgets.empty("No articles yet", f"{why} {how}")


def _unchecked(actor: Actor, agent: SavedAgent) -> None:
    if (standing := overview.standing(actor, agent.id)).unchecked and not standing.running:
        with st.container(border=True):
            run_controls.offer(actor, standing)


def _articles(actor: Actor, agent: SavedAgent, coverage: Coverage, *, can_edit: bool) -> None:
    st.subheader(coverage.sentence, anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        words = st.text_input("Search", placeholder="Search articles", label_visibility="collapsed", width=260)
        untested_only = not coverage.unknown and st.toggle("Only those with no test")
        shown = widgets.one_page_of(coverage.matching(words, untested_only=untested_only), "articles")
    if not shown:
        st.caption("No article matches.")
    with st.container(gap=None):
        for place, covered in enumerate(shown):
            with widgets.row(f"article-{place}"):
                with st.container():
                    _link(agent, covered, _gist(covered.article))
                if not coverage.unknown:
                    st.markdown(_badge(covered), width="content")
                if can_edit and st.button("Add a test", key=f"test-{covered.article.key}", type="tertiary"):
                    test_editor.open_for_article(actor, agent.id, covered.article)


def _gist(article: Article) -> str:
    """As much of its text as fits beside its title."""
    room = _LINE - len(article.title)
    return f" :gray[· {md(shorten(article.body[:300], room))}]" if room > 20 else ""


def _link(agent: SavedAgent, covered: CoveredArticle, after: str = "") -> None:
    article = covered.article
    query = article_address(agent.id, article.title, article.id)
    link("knowledge", f"**{md(shorten(article.title, _LINE))}**{after}", **query)


def _badge(covered: CoveredArticle) -> str:
    return f":gray-badge[{counted(len(covered.tests), 'test')}]" if covered.tests else ":orange-badge[No test]"


def _search(actor: Actor, agent: SavedAgent, coverage: Coverage) -> None:
    question = st.text_input("A customer's question", placeholder="Type it and press Enter", max_chars=2000)
    if agent.settings.runs_elsewhere:
        st.caption("This searches the reference copy. Your bot's own search may find something else.")
    if not question.strip():
        return
    with widgets.refusals_shown(), st.spinner("Searching…"):
        passages = knowledge.found_by(actor, agent.id, question)
        if not passages:
            st.info("Nothing found. Add an article, or put the customer's words into the one that should answer.")
        elif agent.settings.kind == "faq":
            st.caption("The bot would answer with the first of these.")
        elif agent.settings.kind == "llm":
            st.caption("The agent would be given these, best first.")
        by_key = {covered.article.key: covered for covered in coverage.articles}
        for passage in passages:
            with st.container(border=True, gap="xsmall"):
                if covered := by_key.get(passage.article):
                    _link(agent, covered)
                text.plain(passage.text)
