"""The trend as one self-contained page, and as a strip of bars for the overview."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.records.base import now
from core.records.outcome import percent
from core.records.run import Run
from core.records.trend import ReplyTime, Scope, Trouble
from core.reports.markup import render
from core.runs.estimate import dollars
from core.runs.trends import CHANGE_LABELS, Point, Trend, day

MOST_TROUBLES = 10
_DATE_LABELS = 5


@dataclass(frozen=True)
class _Plot:
    """Where things go in the page's drawing."""

    trend: Trend
    left, right, top, bottom = 130, 880, 15, 255

    def x(self, moment: datetime) -> float:
        first, last = self.trend.points[0].at, self.trend.points[-1].at
        share = (moment - first) / (last - first) if last > first else 0.5
        return round(self.left + 15 + share * (self.right - self.left - 30), 1)

    def y(self, rate: float) -> float:
        return round(self.top + (1 - rate) / (1 - self.trend.floor) * (self.bottom - self.top), 1)

    def line(self, stretch: Sequence[Point]) -> str:
        return " ".join(f"{self.x(point.at)},{self.y(point.tally.pass_rate or 0)}" for point in stretch)

    def band(self, stretch: Sequence[Point]) -> str:
        edge = [(p.at, p.band[1]) for p in stretch] + [(p.at, p.band[0]) for p in reversed(stretch)]
        return " ".join(f"{self.x(moment)},{self.y(rate)}" for moment, rate in edge)

    @property
    def rates(self) -> list[float]:
        return [tenths / 10 for tenths in range(round(self.trend.floor * 10), 11)]

    @property
    def dates(self) -> dict[str, float]:
        first, last = self.trend.points[0].at, self.trend.points[-1].at
        moments = [first + (last - first) * step / (_DATE_LABELS - 1) for step in range(_DATE_LABELS)]
        return {day(moment): self.x(moment) for moment in moments}


def trend_page(
    name: str,
    scope: Scope,
    trend: Trend,
    *,
    flakiest: Sequence[Trouble],
    longest_failing: Sequence[Trouble],
    reply_times: Mapping[str, ReplyTime],
    costs: Mapping[str, float | None],
) -> str:
    return render(
        "trends.html",
        name=name,
        filters=_filters(scope, trend),
        trend=trend,
        plot=_Plot(trend),
        flakiest=flakiest,
        longest_failing=longest_failing,
        most=MOST_TROUBLES,
        reply_times=reply_times,
        costs=costs,
        change_labels=CHANGE_LABELS,
        day=lambda moment: day(moment.astimezone(trend.zone)),
        percent=percent,
        dollars=dollars,
    )


def bars_html(runs: Sequence[Run]) -> str:
    """Oldest first."""
    return render("trend_bars.html", runs=runs)


def _filters(scope: Scope, trend: Trend) -> list[str]:
    last = day((scope.until - timedelta(seconds=1) if scope.until else now()).astimezone(trend.zone))
    said = [f"{day(scope.since.astimezone(trend.zone))} to {last}" if scope.since else f"Up to {last}"]
    said += [f"tests tagged {' or '.join(scope.tags)}"] * bool(scope.tags)
    return said + ["like for like"] * bool(scope.like_for_like and trend.progress)
