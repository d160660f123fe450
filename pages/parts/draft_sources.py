"""Starting a test from a starter, or drafting several from articles."""

from collections import Counter
from collections.abc import Sequence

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
_WHICH, _USE_MODEL = "draft-which", "draft-by-model"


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
    labels, form = _labels(articles), st.container()
    # Before the form is drawn, so that it can then offer only what is left to do.
    if st.session_state.get("draft"):
        with widgets.refusals_shown(), st.spinner("Drafting…"):
            _draft(actor, agent, labels)
    with form:
        keys = _chosen(actor, agent, labels)
        wants_model(actor, "Each draft asks the article's title, and requires a phrase from its text.")
        st.button(f"Draft {counted(len(keys), 'test')}", type="primary", disabled=not keys, key="draft")


def _draft(actor: Actor, agent: SavedAgent, labels: dict[str, str]) -> None:
    box, use_model = _box(), st.session_state.get(_USE_MODEL, False)
    keys = [key for key in st.session_state[box] if key in labels]
    causes = drafts.from_articles(actor, agent.id, keys, use_model=use_model)
    made = f"{counted(len(keys) - len(causes), 'draft')} to read."
    if not causes:
        widgets.done(made)
    st.session_state[box] = left = [key for key in keys if key in causes]
    failed = f"The model could not write a test for them. {WITHOUT_THE_MODEL}" if use_model else ""
    st.warning(f"{made} {counted(len(causes), 'article')} got none. {failed}", icon=":material/warning:")
    with st.expander("Which, and why", expanded=not use_model):
        st.dataframe([{"Article": labels[key], "Why": causes[key]} for key in left], hide_index=True)


def wants_model(actor: Actor, otherwise: str) -> bool:
    """Says what will write the draft. `otherwise` is what rules do."""
    model = drafts.author(actor)
    if model and st.toggle(f"Have {md(model)} write it", True, key=_USE_MODEL):
        return True
    st.caption(otherwise if model else f"No model is connected. {otherwise}")
    return False


def _labels(articles: Sequence[Article]) -> dict[str, str]:
    """By key. A choice is known by its label, and a help centre may use one title twice."""
    uses = Counter(article.title for article in articles)
    return {one.key: one.title + f" ({one.key})" * (uses[one.title] > 1) for one in articles}


def _chosen(actor: Actor, agent: SavedAgent, labels: dict[str, str]) -> list[str]:
    drafted = {draft.article for draft in drafts.waiting(actor, agent.id)}
    changed = [article for article in drafts.changed_articles(actor, agent.id) if article.key not in drafted]
    groups = {
        "Articles that no test has used": drafts.uncovered_articles(actor, agent.id),
        "Articles changed since the last check": changed,
        "Articles that I choose": [],
    }
    first = next((at for at, group in enumerate(groups.values()) if group), len(groups) - 1)
    counts = [f"{counted(len(group), 'article')} with no draft yet" for group in groups.values()][:-1]
    which = st.radio(
        "Which articles", list(groups), first, captions=[*counts, ""], key=_WHICH, label_visibility="collapsed"
    )
    if len(groups[which]) > drafts.MOST_AT_ONCE:
        st.caption(f"Up to {drafts.MOST_AT_ONCE} are drafted at a time. These are the first.")
    st.session_state.setdefault(_box(), [article.key for article in groups[which][: drafts.MOST_AT_ONCE]])
    return st.multiselect(
        "Articles",
        list(labels),
        format_func=lambda key: labels.get(key, key),
        max_selections=drafts.MOST_AT_ONCE,
        placeholder="Choose articles",
        key=_box(),
    )


def _box() -> str:
    """The key of the box of chosen articles. Each group has its own."""
    return f"draft-articles-{st.session_state[_WHICH]}"
