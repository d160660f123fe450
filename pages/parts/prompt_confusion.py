"""Which choice was taken for which."""

from collections.abc import Sequence
from html import escape
from typing import Any

import streamlit as st

from core.records.suite import NO, YES
from core.records.suite_run import Mixup
from core.runs.prompt_report import Score, SuiteReport
from core.workspace import Actor, suite_runs
from pages.parts.text import md

_STRAY = "(outside the choices)"
_NUMBERED_UP_TO = 20
# From few to many. Solid, so that white numbers read on a light and on a dark page.
_RIGHT, _WRONG = ("#27864f", "#14603a"), ("#cc4a4a", "#9c1f26")


def fields_of(report: SuiteReport) -> dict[str, tuple[str, ...]]:
    """Those with a fixed set of answers, and that set."""
    output = report.settings.output
    return {name: f.choices or (YES, NO) for name, f in output.items() if f.type in ("choice", "boolean")}


def draw(actor: Actor, report: SuiteReport, score: Score) -> None:
    fields = fields_of(report)
    name = st.selectbox("Field", list(fields), width=260) if len(fields) > 1 else next(iter(fields))
    cells = suite_runs.confusion(actor, report, score, name)
    if not cells:
        st.markdown(md(f"No answer was checked on {name}."))
        return
    wrong = [
        {"Expected": cell.expected, "What came back": cell.got or _STRAY, "Times": cell.times}
        for cell in cells
        if cell.got != cell.expected
    ]
    small = len(fields[name]) <= _NUMBERED_UP_TO
    chart, listing = st.columns([3, 2]) if small else reversed([st.container(), st.container()])
    chart.plotly_chart(_matrix(fields[name], cells), config={"displayModeBar": False})
    listing.caption("The commonest mix-ups, counting every repeat" if wrong else "Nothing was mixed up.")
    if wrong:
        listing.dataframe(wrong, hide_index=True, height="auto" if small else 250)


def _matrix(choices: Sequence[str], cells: Sequence[Mixup]) -> Any:
    import plotly.graph_objects as go

    given = [*choices, *[""] * any(not cell.got for cell in cells)]
    times = {(cell.expected, cell.got): cell.times for cell in cells}
    small = len(choices) <= _NUMBERED_UP_TO

    def layer(colours: tuple[str, str], *, right: bool) -> Any:
        return go.Heatmap(
            x=[escape(got) or _STRAY for got in given],
            y=[escape(expected) for expected in choices],
            z=[[times.get((e, got)) if (e == got) == right else None for got in given] for e in choices],
            zmin=0,
            colorscale=list(colours),
            showscale=False,
            hoverongaps=False,
            xgap=2 * small,
            ygap=2 * small,
            texttemplate="%{z}" if small else None,
            textfont={"size": 14, "color": "white"},
            hovertemplate="Expected %{y}<br>Got %{x}<br>%{z} times<extra></extra>",
        )

    axis = {"type": "category", "fixedrange": True, "showgrid": False, "automargin": True, "dtick": 1}
    axis |= {"tickfont": {"size": 12 if small else 9}}
    return go.Figure(
        [layer(_RIGHT, right=True), layer(_WRONG, right=False)],
        {
            "height": 110 + 45 * len(choices) if small else 300 + 11 * len(choices),
            "margin": {"t": 10, "b": 10, "l": 10, "r": 10},
            "xaxis": axis | {"title": "What came back", "side": "top"},
            "yaxis": axis | {"title": "Expected", "autorange": "reversed"},
        },
    )
