"""How often the bot hands off, and whether it does so at the right moment."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

import plotly.graph_objects as go
import streamlit as st

from core.handoff.review import agreement
from core.records.agreement import ENOUGH_REVIEWS, Agreement
from core.records.handoff import TRIGGER_LABELS
from core.records.inbox import TIMING_LABELS, DayCount, Timing
from core.records.outcome import percent
from core.records.saved import SavedAgent
from core.records.text import counted
from core.workspace import Actor, calibration, tests
from pages.parts import handoff_unchecked, model_calls, widgets
from pages.parts.handoff_chat import review_next
from pages.parts.screens import link
from pages.parts.text import md

# Told apart with any kind of colour vision.
_COLOURS = ("#0072B2", "#E69F00", "#CC79A7", "#D55E00", "#009E73", "#56B4E9", "#999999")
_MEANINGS: dict[Timing, str] = {
    "right": "Handed off when needed, or rightly kept.",
    "missed": "A person was needed, and the bot kept going.",
    "needless": "No person was needed.",
    "early": "Handed off before a person was needed.",
    "late": "Handed off, but after a person was needed.",
}
_HOW_COUNTED = (
    "A chat that does not say whether it was handed off counts as the triggers decided when it was last checked. "
    "After changing them, check real chats again under Triggers."
)
_DAY_IN_MS = 86_400_000
# With fewer days across it, a bar would fill the chart.
_SHORTEST_CHART = timedelta(days=20)


def draw(actor: Actor, agent: SavedAgent) -> None:
    from_tests, from_review = st.columns(2, border=True)
    with from_tests:
        _from_tests(actor, agent)
    with from_review:
        _from_review(actor, agent)
    _rate(actor, agent)


def _rate(actor: Actor, agent: SavedAgent) -> None:
    real, tried = (calibration.rate(actor, agent.id, playground=which) for which in (False, True))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("How often it hands off", anchor=False)
        playground = st.toggle("Playground chats instead") if real.chats and tried.chats else not real.chats
    rate = tried if playground else real
    if not rate.chats:
        st.caption("No chats to count yet. Upload some, or have your bot post them.")
        return
    counts = f"{rate.handed_off:,} of {counted(rate.chats, 'playground chat' if playground else 'real chat')}"
    if rate.share is None:
        st.markdown(f"**At least {counts}** handed off. There is no rate until all are checked.")
        handoff_unchecked.draw(actor, agent)
    else:
        st.markdown(f"**{percent(rate.share)}** handed off: {counts}.")
    handoff_unchecked.say_if_off(agent)
    if not playground:
        st.caption(_HOW_COUNTED)
    if any(count.trigger != "none" for count in rate.on_checked_days):
        st.plotly_chart(_chart(rate.on_checked_days), config={"displayModeBar": False})
        if rate.share is None:
            st.caption("Days with an unchecked chat are left out.")


def _chart(counts: Sequence[DayCount]) -> go.Figure:
    chats = Counter[datetime]()
    for count in counts:
        chats[count.day] += count.chats
    figure = go.Figure()
    for (trigger, label), colour in zip(
        [*TRIGGER_LABELS.items(), ("unknown", "reason not given")], _COLOURS, strict=True
    ):
        if own := [count for count in counts if count.trigger == trigger]:
            figure.add_bar(
                name=label.capitalize(),
                x=[count.day.date() for count in own],
                y=[count.chats / chats[count.day] for count in own],
                customdata=[(count.chats, chats[count.day]) for count in own],
                hovertemplate="%{x|%e %b %Y}: %{customdata[0]} of %{customdata[1]} chats",
                marker_color=colour,
                width=0.8 * _DAY_IN_MS,
            )
    last = max(chats).date()
    first, margin = min(min(chats).date(), last - _SHORTEST_CHART), timedelta(days=1)
    figure.update_layout(
        barmode="stack",
        height=260,
        margin={"t": 0, "b": 0, "l": 0, "r": 0},
        showlegend=True,
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
        xaxis={
            "tickformat": "%e %b",
            "dtick": _DAY_IN_MS * ((last - first).days // 12 + 1),
            "range": [first - margin, last + margin],
        },
        yaxis={"tickformat": ".0%", "title": "Share of the day's chats"},
    )
    return figure


def _from_tests(actor: Actor, agent: SavedAgent) -> None:
    st.subheader("According to the tests", anchor=False)
    timed = calibration.from_tests(actor, agent.id)
    if not timed:
        st.caption('Set "Expected handoff" on some tests, then run all tests.')
        return
    timings = [test.timing for test in timed if test.timing]
    _counts(timings)
    left_out = f" {len(timed) - len(timings):,} more could not be decided." * (len(timings) < len(timed))
    st.caption(f"{counted(len(timings), 'result')} with an expectation, in the latest run of all tests.{left_out}")
    wrong = [(test.result, test.timing) for test in timed if test.timing and test.timing != "right"]
    for result, timing in widgets.one_page_of(wrong, "mistimed-tests", 8):
        link("result", f"{_badge(timing)} {md(result.test_name)}", agent=agent.id, id=result.id)


def _from_review(actor: Actor, agent: SavedAgent) -> None:
    st.subheader("According to review", anchor=False)
    reviewed = calibration.from_review(actor, agent.id)
    if reviewed:
        _counts([timing for _, timing in reviewed])
        by_team = sum(chat.team_opinion is not None for chat, _ in reviewed)
        st.caption(
            f"{counted(len(reviewed), 'chat')}: {by_team:,} checked by the team, the rest by the judge alone. "
            "Samples favour chats with a handoff, so these counts are not rates."
        )
    else:
        st.caption("A judge reads a sample of saved chats: was a person needed, and when? You confirm or correct it.")
    _agreement(*agreement(chat for chat, _ in reviewed))
    if actor.person.can("editor"):
        _review_buttons(actor, agent)
    wrong = [(chat, timing) for chat, timing in reviewed if timing != "right"]
    for chat, timing in widgets.one_page_of(wrong, "mistimed-chats", 8):
        query = {"agent": agent.id, "chat": chat.id, "from": "Calibration"}
        link("handoffs", f"{_badge(timing)} {md(chat.opening[:60])}", **query)


def _agreement(on_need: Agreement, on_turn: int) -> None:
    if on_need.share is None:
        return
    st.markdown(
        f"The judge agrees with the team on **{on_need.agreed:,} of {counted(on_need.compared, 'chat')}** "
        f"({percent(on_need.share)}), and also on the moment in {on_turn:,}."
        + f" It overlooked {on_need.missed:,} that needed a person." * bool(on_need.missed)
        + f" Check at least {ENOUGH_REVIEWS} before you rely on it." * (not on_need.is_telling)
    )


def _review_buttons(actor: Actor, agent: SavedAgent) -> None:
    has_judge, sample = tests.has_models(actor), calibration.sample_size(actor, agent.id)
    with st.container(horizontal=True):
        ask = st.button("Have the judge review a sample", disabled=not (has_judge and sample))
        if st.button("Review chats yourself", disabled=calibration.next_to_review(actor, agent.id) is None):
            review_next(actor, agent.id)
    if sample:
        cost = f"The judge reads {counted(sample, 'chat')}. {model_calls.at_most(sample)}"
        st.caption(cost if has_judge else "The judge needs a model.")
    if ask:
        with widgets.refusals_shown(), st.spinner("The judge is reading…"):
            done = calibration.have_judge_review(actor, agent.id)
            failed = f" It failed on {len(done.errors):,}. {done.errors[0]}" if done.errors else ""
            widgets.done(f"The judge reviewed {counted(done.chats, 'chat')}.{failed}")


def _counts(timings: Sequence[Timing]) -> None:
    with st.container(horizontal=True):
        for timing, meaning in _MEANINGS.items():
            st.metric(TIMING_LABELS[timing], f"{timings.count(timing):,}", help=meaning, width="content")
    if other := timings.count("other_trigger"):
        st.caption(f"And {other:,} on time, but on another trigger than expected.")


def _badge(timing: Timing) -> str:
    return f":orange-badge[{TIMING_LABELS[timing]}]"
