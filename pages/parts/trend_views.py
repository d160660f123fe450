"""The views of a trend: its line, its tests run by run, its troubles, and its speed and cost."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from core.records.saved import SavedAgent
from core.records.text import counted, fold
from core.records.trend import Scope, Trouble
from core.runs.estimate import dollars
from core.runs.trends import Trend, day
from core.workspace import Actor, trends
from pages.parts import trend_charts, widgets
from pages.parts.screens import go, link
from pages.parts.text import local, md

_GRID_RUNS = 30
_TROUBLES_A_PAGE = 10
_NO_TOOLBAR = {"displayModeBar": False}


def line(agent: SavedAgent, trend: Trend) -> None:
    if run_id := _clicked(trend_charts.pass_rate(trend), "line", f"The pass rate over time. {trend.answer}"):
        go("results", agent=agent.id, run=run_id)
    new_judge = any("judge" in point.changes for point in trend.points)
    st.caption(
        "Click a point to open its run. Days without a complete run are gaps, and runs of single tests and "
        "cancelled runs are left out." + " A new model for the customer counts as a change of judge." * new_judge
    )


def grid(actor: Actor, agent: SavedAgent, trend: Trend) -> None:
    points = trend.points[-_GRID_RUNS:]
    run_ids = [point.run.id for point in points]
    names = trends.grid_rows(actor, trend, run_ids)
    search, pages = st.columns([1, 3], vertical_alignment="center")
    words = fold(search.text_input("Find a test", placeholder="Find a test", label_visibility="collapsed"))
    with pages:
        shown = widgets.one_page_of([id for id, name in names.items() if not words or words in fold(name)], "grid")
    if not shown:
        st.markdown("No test has that in its name.")
        return
    st.caption(
        md(
            f"The last {counted(len(points), 'run')}, worst tests first. Click a square to read its chat. "
            "✓ Pass · ✕ Fail · ! Error · ~ Flaky: passed some repeats only · ( ) Carried over"
        )
    )
    cells = trends.grid_cells(actor, run_ids, list(shown))
    figure = trend_charts.grid(
        {id: names[id] for id in shown}, points, cells, _GRID_RUNS, st.context.theme.type == "dark"
    )
    if result_id := _clicked(figure, "grid", "Each test's verdict in each run."):
        go("result", agent=agent.id, id=result_id)


def troubles(actor: Actor, agent: SavedAgent, scope: Scope) -> None:
    found = trends.troubles(actor, agent.id, scope)
    failing, flaky = st.columns(2, gap="large")
    with failing:
        st.subheader("Failing longest", anchor=False)
        st.caption(
            "These have failed every time since they last passed."
            if found.longest_failing
            else "No test keeps failing."
        )
        _troubles(agent, found.longest_failing, "failing", lambda each: f"Since {day(local(each.since))}")
    with flaky:
        st.subheader("Flakiest", anchor=False)
        st.caption(
            "These both passed and failed with nothing changed."
            if found.flakiest
            else "No test both passed and failed with nothing changed. A run with repeats would show any that do."
        )
        _troubles(agent, found.flakiest, "flaky", lambda each: f"Passed {each.tally.counts}")


def speed_and_cost(actor: Actor, trend: Trend) -> None:
    times, costs = trends.reply_times(actor, trend), trends.costs(actor, trend)
    priced = [cost for cost in costs.values() if cost is not None]
    speed, money = st.columns(2, gap="large")
    with speed:
        st.subheader("Reply time", anchor=False)
        if times:
            st.caption(f"A reply usually took {times[max(times)].words} in the latest timed run.")
            st.plotly_chart(trend_charts.reply_time(trend, times), config=_NO_TOOLBAR, alt="Reply time in each run.")
        else:
            st.caption("No reply was timed in these runs.")
    with money:
        st.subheader("Cost", anchor=False)
        said = [f"{dollars(sum(priced)).capitalize()} for {counted(len(priced), 'run')}, at list prices."] * bool(
            priced
        )
        if unknown := len(costs) - len(priced):
            said.append(f"{counted(unknown, 'run')} used a model whose price is unknown.")
        st.caption(md(" ".join(said) or "These runs paid for no model call."))
        if priced:
            st.plotly_chart(trend_charts.cost(trend, costs), config=_NO_TOOLBAR, alt="The cost of each run.")


def _troubles(agent: SavedAgent, found: Sequence[Trouble], key: str, detail: Callable[[Trouble], str]) -> None:
    rows = st.container(gap=None)
    for trouble in widgets.one_page_of(found, key, _TROUBLES_A_PAGE):
        with rows, widgets.row(f"{key}-{trouble.test_id}"):
            with st.container():
                link("result", md(trouble.test_name), agent=agent.id, id=trouble.result_id)
            st.caption(detail(trouble), width="content")


def _clicked(figure: Any, key: str, alt: str) -> str | None:
    """Draws the figure, and returns the `customdata` of the point that was clicked."""
    chart = st.plotly_chart(figure, key=key, on_select="rerun", selection_mode="points", config=_NO_TOOLBAR, alt=alt)
    return next((point.get("customdata") for point in chart.selection.points), None)
