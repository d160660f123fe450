"""Uploading articles: the files, a table's columns, what would change, and one version."""

from collections.abc import Sequence

import streamlit as st

from core.files import (
    ARTICLE_TYPES,
    ArticleChanges,
    ArticleColumns,
    Table,
    article_tables,
    guess_columns,
    read_articles,
)
from core.records.article import Article
from core.records.base import digest
from core.records.saved import SavedAgent
from core.records.text import counted, listed, shorten
from core.runs.edits import describe
from core.workspace import Actor, knowledge
from pages.parts import text, uploads, widgets
from pages.parts.screens import go, link
from pages.parts.text import md

_KEPT = ("tables-read", "articles-read", "articles-compared")
_PICKS = {"title": "Title", "body": "Text", "id": "Id (optional)"}


def forget_files() -> None:
    for name in _KEPT:
        st.session_state.pop(name, None)


def draw(actor: Actor, agent: SavedAgent) -> None:
    link("knowledge", "All articles", "arrow_back", agent=agent.id)
    widgets.heading("Upload articles", agent.name)
    files = st.file_uploader(
        "Documents (Markdown, text, HTML, PDF, Word), tables with one article a row, or a ZIP of them",
        ARTICLE_TYPES,
        accept_multiple_files=True,
        max_upload_size=uploads.MAX_MB,
    )
    if not files:
        st.caption(
            "You can upload a whole help centre again: articles are matched by id or title, and a difference "
            "of formatting alone is no change. You will see what would change before anything is saved."
        )
        return
    chosen, ids = [*map(uploads.upload_of, files)], [file.file_id for file in files]
    with widgets.refusals_shown():
        tables = uploads.remembered("tables-read", ids, lambda: article_tables(chosen))
        picks = _picks(tables)
        if not all(pick.title and pick.body for pick in picks.values()):
            return
        read = uploads.remembered("articles-read", (ids, picks), lambda: read_articles(chosen, picks))
        compared = (ids, picks, agent.id, agent.version)
        changes = uploads.remembered(
            "articles-compared", compared, lambda: knowledge.preview_upload(actor, agent.id, read.articles)
        )
        _preview(actor, agent, changes, read.notices, digest([ids, agent.id, agent.version]))


def _picks(tables: Sequence[Table]) -> dict[str, ArticleColumns]:
    """Tables with the same columns share one picker."""
    alike: dict[tuple[str, ...], list[Table]] = {}
    for table in tables:
        if table.rows:
            alike.setdefault(table.columns, []).append(table)
    picks: dict[str, ArticleColumns] = {}
    for group in alike.values():
        picks |= dict.fromkeys((table.name for table in group), _picker(group[0], len(group) - 1))
    return picks


def _picker(table: Table, others: int) -> ArticleColumns:
    guessed, picked = guess_columns(table), {}
    with st.container(border=True):
        st.markdown(md(f"Columns of {table.name}{f' and {others:,} more' * bool(others)}"))
        for (field, label), place in zip(_PICKS.items(), st.columns(len(_PICKS)), strict=True):
            guess = getattr(guessed, field)
            choices = ("", *table.columns)
            picked[field] = place.selectbox(
                label,
                choices,
                choices.index(guess),
                format_func=lambda column: column or "None",
                key=f"{field}-{table.name}-{table.columns}",
            )
            place.caption(md(shorten(table.rows[0][picked[field]], 45)))
        if not (picked["title"] and picked["body"]):
            st.info("Choose the columns that hold each article's title and its text.")
    return ArticleColumns.parse(picked)


def _preview(actor: Actor, agent: SavedAgent, changes: ArticleChanges, notices: Sequence[str], key: str) -> None:
    counts = {"new": changes.added, "changed": changes.changed, "unchanged": changes.unchanged}
    total = counted(sum(map(len, counts.values())), "article")
    parts = [f"{len(articles):,} {what}" for what, articles in counts.items() if articles]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"{total}: {listed(parts)}.", anchor=False)
        missing = counted(len(changes.missing), "article")
        # The keys make a choice count only for the files, the agent and the version that were previewed.
        remove = bool(changes.missing) and st.checkbox(
            f"Delete the {missing} not in this upload", key=f"remove-{key}-{missing}"
        )
        nothing = not (changes.added or changes.changed or remove)
        save = st.button("Save changes", type="primary", disabled=nothing, key=f"upload-{key}")
    if save:
        edits = knowledge.apply_upload(actor, agent.id, changes, remove_missing=remove)
        widgets.say_next(f"Saved changes to {describe(edits)}.")
        go("knowledge", agent=agent.id)
    uploads.notices(notices)
    _details(changes)


def _details(changes: ArticleChanges) -> None:
    groups = {"Changed": changes.changed, "New": changes.added, "Not in this upload": changes.missing}
    labels = {name: f"{name} ({len(group):,})" for name, group in groups.items() if group}
    if not labels:
        return
    for name, tab in zip(labels, st.tabs(list(labels.values())), strict=True):
        with tab:
            if name != "Changed":
                _listing(changes.added if name == "New" else changes.missing)
                continue
            for old, new in widgets.one_page_of(changes.changed, "changed-articles", 10):
                with st.expander(md(new.title), expanded=len(changes.changed) <= 3):
                    text.diff(f"{old.title}\n\n{old.body}", f"{new.title}\n\n{new.body}")


def _listing(articles: Sequence[Article]) -> None:
    rows = [{"Title": article.title, "Starts with": shorten(article.body[:400], 120)} for article in articles]
    st.dataframe(rows, hide_index=True)
