"""Runs one by one: the recent ones, and any two side by side."""

from math import ceil

import streamlit as st

from core.records.outcome import Tally
from core.records.run import Run
from core.records.saved import SavedAgent
from core.records.text import counted
from core.records.trend import Cell, Scope
from core.runs.pairs import Pair
from core.workspace import Actor, jobs, trends
from pages.parts import widgets
from pages.parts.screens import link
from pages.parts.text import md, when

_RUNS_A_PAGE = 10
_COLUMN, _LAST_COLUMN = 240, 160
_DIFFERENCES = {"Worse": ":red-badge[:material/south: Worse]", "Better": ":green-badge[:material/north: Better]"}


def recent(actor: Actor, agent: SavedAgent, count: int) -> None:
    st.subheader("Recent runs", anchor=False)
    rows, pages = st.container(gap=None), ceil(count / _RUNS_A_PAGE)
    page = st.pagination(pages, key=f"runs-{agent.id}-of-{pages}") if pages > 1 else 1
    for run in jobs.recent(actor, agent.id, _RUNS_A_PAGE, (page - 1) * _RUNS_A_PAGE):
        with rows, widgets.row(run.id):
            with st.container(width=175):
                link("results", md(when(run.started_at)), agent=agent.id, run=run.id)
            st.markdown(f"**{md(run.tally.sentence)}** &nbsp; {badges(run)}", width="stretch")
            st.caption(md(f"{run.title} · version {run.version} · {run.started_by}"), width="content")


def badges(run: Run) -> str:
    """Markdown."""
    warnings = [run.status.capitalize() if run.status != "finished" else "Incomplete"] * (not run.complete)
    remarks = ["Some tests only"] * (run.job == "chats" and not run.whole)
    remarks += [f"{run.repeats} times each"] * (run.repeats > 1)
    remarks += [f"{run.carried_over:,} carried over"] * bool(run.carried_over)
    return " ".join([*(f":orange-badge[{said}]" for said in warnings), *(f":gray-badge[{said}]" for said in remarks)])


def compare(actor: Actor, agent: SavedAgent, scope: Scope) -> None:
    every = trends.chat_runs(actor, agent.id)
    runs = {run.id: run for run in every if run.status != "running" and scope.covers(run.started_at)}
    if len(runs) < 2:
        st.markdown("It takes two runs in the chosen period to compare.")
        return
    whole_first = sorted(runs, key=lambda id: not (runs[id].whole and runs[id].status == "finished"))
    # Two runs can look alike, and a choice is known by its label.
    labels = {
        run.id: f"Run {len(every) - place} · {when(run.started_at)} · {run.tally.sentence}"
        for place, run in enumerate(every)
    }
    with st.container(horizontal=True):
        one, other = (
            st.selectbox(
                label, list(runs), list(runs).index(id), format_func=labels.__getitem__, key=f"{label}-{agent.id}"
            )
            for label, id in (("Compare", whole_first[1]), ("With", whole_first[0]))
        )
    with widgets.refusals_shown():
        pairing = trends.compare(actor, one, other, scope)
        st.markdown(f"**{md(pairing.sentence)}**")
        for which, run in (("earlier", pairing.earlier), ("later", pairing.later)):
            if not run.complete:
                widgets.toned("unsure", f"The {which} run is incomplete: {run.tally.sentence}.")
        old, new = pairing.earlier.version, pairing.later.version
        if old != new:
            label = f"What changed from version {old} to version {new}"
            link("versions", label, "history", agent=agent.id, version=str(new), since=str(old))
        _pairs(agent, list(pairing.pairs), f"{one}-{other}")


def _pairs(agent: SavedAgent, pairs: list[Pair], key: str) -> None:
    same = sum(pair.difference == "Same" for pair in pairs)
    if same and not st.toggle(f"Also show the {counted(same, 'test')} with the same result"):
        pairs = [pair for pair in pairs if pair.difference != "Same"]
    if not pairs:
        return
    with st.container(gap=None):
        with widgets.row("columns"):
            st.caption("Test", width="stretch")
            for title in ("Earlier", "Later", "Difference"):
                st.caption(title, width=_LAST_COLUMN if title == "Difference" else _COLUMN)
        rows = st.container(gap=None)
    for place, pair in enumerate(widgets.one_page_of(pairs, key)):
        with rows, widgets.row(f"pair-{place}"):
            st.markdown(md(pair.name), width="stretch")
            _verdict(agent, pair.before)
            _verdict(agent, pair.after)
            st.markdown(_DIFFERENCES.get(pair.difference, f":gray-badge[{pair.difference}]"), width=_LAST_COLUMN)


def _verdict(agent: SavedAgent, cell: Cell | None) -> None:
    with st.container(width=_COLUMN):
        if cell is None:
            st.caption("Not played")
            return
        tally = cell.tally
        badge = ":violet-badge[:material/shuffle: Flaky]" if tally.mixed else widgets.verdict_badge(cell.verdict)
        link("result", f"{badge} {_counts(tally)}", agent=agent.id, id=cell.result_id)


def _counts(tally: Tally) -> str:
    if tally.total == 1:
        return "overridden" * tally.overrides
    others = [counted(n, noun) for noun, n in (("error", tally.errors), ("override", tally.overrides)) if n]
    return ", ".join([f"passed {tally.counts}"] * bool(tally.judged) + others)
