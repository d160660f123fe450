"""History: are we getting better? One sentence first, then the trends and the runs."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import partial

import streamlit as st

from core.records.base import now
from core.records.saved import SavedAgent
from core.records.trend import Scope
from core.runs.trends import Trend
from core.workspace import Actor, jobs, schedules, trends
from pages.parts import trend_runs, trend_schedule, trend_views, widgets
from pages.parts.screens import link
from pages.parts.text import local, md

_PERIODS = {"Last 7 days": 7, "Last 30 days": 30, "Last 90 days": 90, "All time": None, "Choose dates": None}
_VIEWS = ["Pass rate", "Test by test", "Flaky and failing", "Speed and cost", "Compare runs"]


def draw(actor: Actor, agent: SavedAgent) -> None:
    scheduled = schedules.get(actor, agent.id)
    by_itself = f" · Runs by itself {scheduled.schedule.words}" if scheduled else ""
    buttons = widgets.heading("History", f"{agent.name} · Are we getting better?{by_itself}")
    if actor.person.can("editor") and buttons.button("Schedule", icon=":material/schedule:"):
        trend_schedule.edit(actor, agent)
    trend_schedule.problem(scheduled)
    if not (count := jobs.count(actor, agent.id)):
        with widgets.empty("No runs yet", "Each run of all tests adds a point to the trend here."):
            link("results", "Go to Results", "fact_check", agent=agent.id)
        return
    answer, zone = st.container(), local(now()).tzinfo or UTC
    scope = _filters(actor, agent, zone)
    trend = trends.trend(actor, agent.id, scope, zone)
    with answer:
        _answer(trend)
    page = partial(trends.as_page, actor, agent.id, scope, zone)
    buttons.download_button(
        "Download",
        page,
        "rehearsal-trends.html",
        "text/html",
        "download-trends",
        help="This view as one web page, to send to anyone.",
        on_click="ignore",
        icon=":material/download:",
    )
    for view, tab in zip(_VIEWS, st.tabs(_VIEWS, key="view", on_change="rerun"), strict=True):
        if tab.open:
            with tab:
                _view(actor, agent, view, scope, trend)
                if view == _VIEWS[0]:
                    trend_runs.recent(actor, agent, count)


def _answer(trend: Trend) -> None:
    with st.container(key="headline"):
        if trend.tone:
            widgets.toned(trend.tone, trend.answer)
        else:
            st.info(md(trend.answer), icon=":material/trending_flat:")
    if trend.caveats:
        st.caption(md(" ".join(trend.caveats)))


def _view(actor: Actor, agent: SavedAgent, view: str, scope: Scope, trend: Trend) -> None:
    if view == "Compare runs":
        trend_runs.compare(actor, agent, scope)
    elif view == "Flaky and failing":
        trend_views.troubles(actor, agent, scope)
    elif not trend.points:
        st.markdown("No run of all tests fits these filters. Choose a longer period, or run all tests.")
    elif view == "Test by test":
        trend_views.grid(actor, agent, trend)
    elif view == "Speed and cost":
        trend_views.speed_and_cost(actor, trend)
    else:
        trend_views.line(agent, trend)


def _filters(actor: Actor, agent: SavedAgent, zone: tzinfo) -> Scope:
    def start_of(day: date) -> datetime:
        return datetime.combine(day, time(), zone)

    today, known_tags = now().astimezone(zone).date(), trends.tags(actor, agent.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        period = st.selectbox("Period", list(_PERIODS), 2, label_visibility="collapsed", width=160)
        since, until = None, None
        if days := _PERIODS[period]:
            since = start_of(today - timedelta(days=days - 1))
        elif period == "Choose dates":
            dates = st.date_input("Dates", (today - timedelta(days=30), today), label_visibility="collapsed", width=230)
            # While a range is being picked, it has one date or none.
            since = start_of(dates[0]) if dates else None
            until = start_of(dates[-1] + timedelta(days=1)) if len(dates) > 1 else None
        tags = (
            st.multiselect(
                "Tags",
                known_tags,
                key=f"history-tags-{agent.id}",
                placeholder="All tags",
                label_visibility="collapsed",
                width=280,
            )
            if known_tags
            else []
        )
        alike = st.toggle(
            "Like for like",
            help="Draws the same tests in every run, so that adding or editing a test cannot move the line.",
        )
    return Scope(since=since, until=until, tags=tuple(tags), like_for_like=alike)
