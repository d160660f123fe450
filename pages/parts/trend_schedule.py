"""Switching a daily or weekly run on and off."""

import calendar
from datetime import time
from functools import cache
from zoneinfo import available_timezones

import streamlit as st

from core.records.saved import SavedAgent
from core.records.schedule import Schedule, Scheduled
from core.workspace import Actor, runs, schedules
from pages.parts import widgets
from pages.parts.text import md, when

_OFTEN = ["Every day", *(f"Every {day}" for day in calendar.day_name)]


def problem(scheduled: Scheduled | None) -> None:
    if scheduled and scheduled.problem:
        said = f"The scheduled run did not start on {when(scheduled.followed_until)}. {scheduled.problem}"
        widgets.toned("unsure", said)


@st.dialog("Run on a schedule")
def edit(actor: Actor, agent: SavedAgent) -> None:
    scheduled, zones = schedules.get(actor, agent.id), _zones()
    own_zone = st.context.timezone if st.context.timezone in zones else "UTC"
    shown = scheduled.schedule if scheduled else Schedule(at=time(6), zone=own_zone)
    st.markdown(
        "A bot or its model can change without anyone telling you. A scheduled run plays every test afresh, "
        "and repeats any whose result has changed, to tell a real change from noise."
    )
    with st.container(horizontal=True):
        often = st.selectbox("How often", _OFTEN, 0 if shown.weekday is None else shown.weekday + 1)
        at = st.time_input("At", shown.at)
    zone = st.selectbox("Time zone", zones, zones.index(shown.zone))
    cost = runs.estimate_sentence(actor, runs.estimate_for(actor, agent.id, schedules.REQUEST), confirms=True)
    st.caption(md(f"{cost} Rehearsal must be running: if it was not, it makes up for that once when it starts."))
    with st.container(horizontal=True):
        save = st.button("Save" if scheduled else "Switch on", type="primary")
        switch_off = scheduled and st.button("Switch off")
    with widgets.refusals_shown():
        if save:
            weekday = _OFTEN.index(often) - 1 if often != _OFTEN[0] else None
            schedule = Schedule.parse({"at": at, "zone": zone, "weekday": weekday})
            widgets.done(f"The next run is on {when(schedules.switch_on(actor, agent.id, schedule).next_run)}.")
        if switch_off:
            schedules.switch_off(actor, agent.id)
            widgets.done("The scheduled run is off.")


@cache
def _zones() -> list[str]:
    return sorted(available_timezones() | {"UTC"})
