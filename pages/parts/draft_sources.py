"""Starting a test from a starter, or drafting several from articles."""

import streamlit as st

from core.records.article import Article
from core.records.saved import SavedAgent
from core.records.text import counted
from core.workspace import Actor, agents, drafts, writing
from pages.parts import test_editor, widgets
from pages.parts.draft_forms import Form
from pages.parts.screens import link
from pages.parts.text import md

WITHOUT_THE_MODEL = "Try again, or turn off the switch above to get a simpler draft that needs no model."


def starters(actor: Actor, agent: SavedAgent) -> None:
    with st.container(gap=None):
        for number, starter in enumerate(writing.starters_for(actor, agent.id)):
            with widgets.row(f"starter-{number}"):
                st.markdown(f"**{starter.title}**  \n:gray[{md(starter.note)}]", width="stretch")
                if st.button("Use", key=f"starter-{number}"):
                    test_editor.open_form(Form(agent.id, starter.values, note=starter.note))


@st.dialog("Starters", width="medium")
def choose_starter(actor: Actor, agent: SavedAgent) -> None:
    st.caption("Four tests that every team needs. Each opens in the form, for you to check.")
    starters(actor, agent)


@st.dialog("Draft from articles", width="medium", on_dismiss="rerun")
def from_articles(actor: Actor, agent: SavedAgent) -> None:
    articles = agents.spec(actor, agent.id).articles
    if not articles:
        st.markdown("This agent has no articles yet.")
        link("knowledge", "Add articles", "menu_book", agent=agent.id)
        return
    chosen = _chosen(actor, agent, list(articles))
    use_model = wants_model(actor, "Each draft asks the article's title, and requires a phrase from its text.")
    if st.button(f"Draft {counted(len(chosen), 'test')}", type="primary", disabled=not chosen, key="draft"):
        with widgets.refusals_shown(), st.spinner("Drafting…"):
            causes = drafts.from_articles(actor, agent.id, [one.key for one in chosen], use_model=use_model)
            made = f"{counted(len(chosen) - len(causes), 'draft')} to read."
            if not causes:
                widgets.done(made)
            failed = f"The model could not write a test for them. {WITHOUT_THE_MODEL}" if use_model else ""
            st.warning(f"{made} {counted(len(causes), 'article')} got none. {failed}", icon=":material/warning:")
            with st.expander("Which, and why", expanded=not use_model):
                st.dataframe([{"Article": title, "Why": why} for title, why in causes.items()], hide_index=True)


def wants_model(actor: Actor, otherwise: str) -> bool:
    """Says what will write the draft. `otherwise` is what rules do."""
    model = drafts.author(actor)
    if model and st.toggle(f"Have {md(model)} write it", True):
        return True
    st.caption(otherwise if model else f"No model is connected. {otherwise}")
    return False


def _chosen(actor: Actor, agent: SavedAgent, articles: list[Article]) -> list[Article]:
    groups = {
        "Articles that no test has used": drafts.uncovered_articles(actor, agent.id),
        "Articles changed since the last check": drafts.changed_articles(actor, agent.id),
        "Articles that I choose": [],
    }
    first = next((at for at, group in enumerate(groups.values()) if group), len(groups) - 1)
    counts = [counted(len(group), "article") for group in groups.values()][:-1]
    which = st.radio("Which articles", list(groups), first, captions=[*counts, ""], label_visibility="collapsed")
    if len(groups[which]) > drafts.MOST_AT_ONCE:
        st.caption(f"Up to {drafts.MOST_AT_ONCE} are drafted at a time. These are the first.")
    by_key = {article.key: article for article in articles}
    keys = st.multiselect(
        "Articles",
        list(by_key),
        [article.key for article in groups[which][: drafts.MOST_AT_ONCE]],
        format_func=lambda key: by_key[key].title,
        max_selections=drafts.MOST_AT_ONCE,
        placeholder="Choose articles",
        key=f"draft-articles-{which}",
    )
    return [by_key[key] for key in keys]
