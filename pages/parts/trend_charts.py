"""The History screen's figures. Plotly reads tags in labels, so users' text is escaped."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from html import escape
from typing import Any

import plotly.graph_objects as go

from core.records.base import Json
from core.records.outcome import VERDICT_LABELS
from core.records.text import shorten
from core.records.trend import Cell, ReplyTime
from core.runs.estimate import dollars
from core.runs.trends import CHANGE_LABELS, Point, Trend, day

# Each of these reads on a light and on a dark page.
_LINE, _AMBER, _GREY = "#6474e5", "#c77c00", "#8088a0"
_CELLS = {
    "pass": ("✓", "rgba(31,163,92,.25)"),
    "fail": ("✕", "rgba(229,72,77,.6)"),
    "mixed": ("~", "rgba(150,100,230,.55)"),
    "error": ("!", "rgba(224,161,0,.6)"),
}
_A_DAY = 86_400_000
_DATES = {
    "type": "date",
    "showgrid": False,
    "fixedrange": True,
    "tickformatstops": [
        {"dtickrange": [None, _A_DAY - 1], "value": "%H:%M\n%-d %b"},
        {"dtickrange": [_A_DAY, None], "value": "%-d %b\n%Y"},
    ],
}


def pass_rate(trend: Trend) -> Any:
    """Each point's `customdata` is its run's id."""
    line, changed = [p for p in trend.points if p.run.complete], _change_rows(trend)
    failed = [point for point in trend.points if point.tally.errors]
    rows = ["Errors"] * bool(failed) + list(changed)
    apart = [point for point in trend.points if not point.run.complete and point.tally.judged]
    traces = [
        *_line_and_band(trend.stretches),
        _rates("Run of all tests", [p for p in line if not p.mostly_carried_over], "circle", _LINE),
        _rates("Mostly carried over", [p for p in line if p.mostly_carried_over], "circle-open", _LINE),
        _rates("Incomplete", apart, "x", _AMBER),
        _events("Errors", failed) | {"mode": "text", "text": [f"{p.tally.errors:,}" for p in failed]},
        *(_events(label, points) for label, points in changed.items()),
    ]
    strip = 22 * len(rows)
    share = strip / (250 + strip)
    return _figure(
        [trace for trace in traces if trace["x"]],
        330 + strip,
        xaxis=_DATES | {"anchor": "free", "position": 0, "range": _span(trend)},
        yaxis={
            "domain": [share + 0.04 * bool(rows), 1],
            "range": [trend.floor - 0.01, 1.015],
            "tickformat": ".0%",
            "fixedrange": True,
        },
        yaxis2={
            "domain": [0, share or 0.01],
            "type": "category",
            "categoryarray": rows[::-1],
            "range": [-0.5, len(rows) - 0.5],
            "fixedrange": True,
            "visible": bool(rows),
            "showgrid": True,
        },
    )


def reply_time(trend: Trend, times: Mapping[str, ReplyTime]) -> Any:
    timed = [point for point in trend.points if point.run.id in times]
    traces = [
        _marks(timed)
        | {
            "name": name,
            "y": [getattr(times[point.run.id], field) for point in timed],
            "marker": {"symbol": symbol, "color": colour},
            "hovertemplate": "%{x|%e %b %Y}: %{y:.2f} s<extra></extra>",
        }
        for name, field, symbol, colour in (
            ("Usual chat", "usual", "circle", _LINE),
            ("Slow chat (1 in 10 is slower)", "slow", "triangle-up", _GREY),
        )
    ]
    return _figure(
        traces,
        280,
        xaxis=_DATES | {"range": _span(trend)},
        yaxis={"ticksuffix": " s", "rangemode": "tozero", "fixedrange": True},
    )


def cost(trend: Trend, costs: Mapping[str, float | None]) -> Any:
    priced = [point for point in trend.points if costs.get(point.run.id) is not None]
    trace = _marks(priced) | {
        "name": "A whole run, with its judging",
        "y": [costs[point.run.id] for point in priced],
        "marker": {"color": _LINE},
        "hovertext": [f"{day(point.at)}: {dollars(costs[point.run.id])}" for point in priced],
    }
    return _figure(
        [trace],
        280,
        xaxis=_DATES | {"range": _span(trend)},
        yaxis={"tickprefix": "$", "rangemode": "tozero", "fixedrange": True},
    )


def grid(names: Mapping[str, str], points: Sequence[Point], cells: Sequence[Cell], columns: int, dark: bool) -> Any:
    """`names` is by test id. Each cell's `customdata` is its result's id."""
    row = {test_id: place for place, test_id in enumerate(names)}
    column = {point.run.id: place for place, point in enumerate(points)}
    looks = [_CELLS["mixed" if cell.tally.mixed else cell.verdict] for cell in cells]
    trace = {
        "x": [column[cell.run_id] for cell in cells],
        "y": [row[cell.test_id] for cell in cells],
        "mode": "markers+text",
        "text": [f"({sign})" if cell.carried_over else sign for cell, (sign, _) in zip(cells, looks, strict=True)],
        "textfont": {"size": 11, "color": "white" if dark else "black"},
        "marker": {"symbol": "square", "size": 22, "color": [colour for _, colour in looks]},
        "customdata": [cell.result_id for cell in cells],
        "hovertext": [_about_cell(cell, points[column[cell.run_id]]) for cell in cells],
        "hoverinfo": "text",
    }
    plain = {"fixedrange": True, "showgrid": False, "zeroline": False}
    return _figure(
        [trace],
        85 + 25 * len(names),
        showlegend=False,
        xaxis=plain
        | {
            "side": "top",
            "range": [-0.6, columns + 0.4],
            "tickangle": -45,
            **_ticks([f"{p.at.day} {p.at:%b, %H:%M}" for p in points]),
        },
        yaxis=plain
        | {
            "range": [len(names) - 0.5, -0.5],
            **_ticks([escape(shorten(name, 34), quote=False) for name in names.values()]),
        },
    )


def _ticks(labels: list[str]) -> Json:
    return {"tickvals": list(range(len(labels))), "ticktext": labels}


def _about_cell(cell: Cell, point: Point) -> str:
    said = cell.tally.sentence if cell.tally.total > 1 else VERDICT_LABELS[cell.verdict]
    said += ", overridden" * (cell.tally.overrides == cell.tally.total == 1) + ", carried over" * cell.carried_over
    return f"{escape(cell.test_name, quote=False)}<br>{day(point.at)}, {point.at:%H:%M}: {said}"


def _line_and_band(stretches: Sequence[Sequence[Point]]) -> list[Json]:
    """None lifts the pen. The band has an outline, so that a lone point gets a bar."""
    band: list[tuple[datetime | None, float | None]] = []
    line: list[tuple[datetime | None, float | None]] = []
    for stretch in stretches:
        band += [(_x(p), p.band[1]) for p in stretch] + [(_x(p), p.band[0]) for p in reversed(stretch)]
        line += [(_x(point), point.tally.pass_rate) for point in stretch]
        band.append((None, None))
        line.append((None, None))
    shaded = {"fill": "toself", "fillcolor": _LINE, "opacity": 0.2, "line": {"color": _LINE, "width": 4}}
    looks = (shaded | {"name": "95% confidence"}, {"line": {"color": _LINE, "width": 2}, "showlegend": False})
    return [
        {"x": [x for x, _ in path], "y": [y for _, y in path], "mode": "lines", "hoverinfo": "skip", **look}
        for path, look in zip((band, line), looks, strict=True)
    ]


def _rates(name: str, points: Sequence[Point], symbol: str, colour: str) -> Json:
    marker = {"symbol": symbol, "color": colour, "size": 8, "line": {"width": 2 * symbol.endswith("open")}}
    return _marks(points) | {"name": name, "y": [point.tally.pass_rate for point in points], "marker": marker}


def _events(row: str, points: Sequence[Point]) -> Json:
    marker = {"symbol": "diamond", "color": _GREY, "size": 8}
    return _marks(points) | {"y": [row] * len(points), "yaxis": "y2", "marker": marker, "showlegend": False}


def _change_rows(trend: Trend) -> dict[str, list[Point]]:
    rows = {label: [p for p in trend.points if change in p.changes] for change, label in CHANGE_LABELS.items()}
    return {label: points for label, points in rows.items() if points}


def _marks(points: Sequence[Point]) -> Json:
    about = [
        "<br>".join([f"{day(p.at)}, {p.at:%H:%M} · version {p.run.version}", p.tally.sentence, *p.remarks])
        for p in points
    ]
    ids = [point.run.id for point in points]
    return {"x": list(map(_x, points)), "mode": "markers", "customdata": ids, "hovertext": about, "hoverinfo": "text"}


def _x(point: Point) -> datetime:
    # Plotly knows no time zones, and shows the clock time that it is given.
    return point.at.replace(tzinfo=None)


def _span(trend: Trend) -> list[datetime]:
    first, last = _x(trend.points[0]), _x(trend.points[-1])
    margin = max((last - first) / 40, timedelta(minutes=3))
    return [first - margin, last + margin]


def _figure(traces: Sequence[Json], height: int, **layout: object) -> Any:
    common = {
        "height": height,
        "margin": {"l": 0, "r": 0, "t": 10, "b": 0},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
        "showlegend": True,
        "dragmode": False,
    }
    return go.Figure([{"type": "scatter", **trace} for trace in traces], common | layout)
