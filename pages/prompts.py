"""Prompts: does a single prompt give the right answers? One suite at a time."""

import streamlit as st

from core.records.suite import SavedSuite
from core.workspace import Actor, suites
from pages.parts import (
    prompt_cases,
    prompt_fields,
    prompt_runs,
    prompt_settings,
    prompt_trial,
    prompt_versions,
    widgets,
)
from pages.parts.screens import go


def draw(actor: Actor) -> None:
    every, can_edit = suites.every(actor), actor.person.can("editor")
    buttons = widgets.heading("Prompts", "Test a single prompt, such as triage, on cases with known answers.")
    by_id, linked = {suite.id: suite for suite in every}, st.query_params.get("suite")
    # No other suite takes its place: a click that was meant for this one would run that one.
    gone = bool(linked) and linked not in by_id
    with buttons:
        suite = _chosen(by_id, gone=gone) if every else None
        if can_edit and st.button("New suite", icon=":material/add:", type="secondary" if every else "primary"):
            prompt_fields.new_suite(actor)
    if gone:
        widgets.toned("unsure", "This suite has been deleted." + " Choose another above." * bool(every))
    if not every:
        next_step = "Start with New suite." if can_edit else "An editor can add one."
        widgets.empty("No prompt suites yet", f"A suite is a prompt, with inputs whose answers you know. {next_step}")
    if suite is None:
        return
    tabs = {
        "Results": prompt_runs.draw,
        "Prompt": prompt_versions.draw,
        "Fields": prompt_fields.draw,
        "Cases": prompt_cases.draw,
        **({"Try a message": prompt_trial.draw, "Settings": prompt_settings.draw} if can_edit else {}),
    }
    first = st.query_params.get("tab")
    drawn = st.tabs(list(tabs), default=first if first in tabs else None, key=f"tab-{suite.id}", on_change="rerun")
    for tab, draw_tab in zip(drawn, tabs.values(), strict=True):
        if tab.open:
            with tab:
                draw_tab(actor, suite)


def _chosen(by_id: dict[str, SavedSuite], *, gone: bool) -> SavedSuite | None:
    wanted = (st.query_params.get("suite"), st.session_state.get("suite_id"), *by_id)
    current = st.session_state["suite_id"] = None if gone else next(one for one in wanted if one in by_id)
    # In the address, so that a reload or a copied link opens the same suite.
    if current and st.query_params.get("suite") != current:
        st.query_params["suite"] = current
    picked = st.selectbox(
        "Suite",
        list(by_id),
        index=list(by_id).index(current) if current else None,
        format_func=lambda suite_id: by_id[suite_id].name,
        placeholder="Choose a suite",
        label_visibility="collapsed",
        width=240,
    )
    if picked and picked != current:
        go("prompts", suite=picked)
    return by_id[current] if current else None
