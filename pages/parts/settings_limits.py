"""The monthly allowance, the most tests in an agent, and how many runs are kept."""

import streamlit as st

from core.records.limits import Limits
from core.records.test import MAX_TESTS
from core.records.text import counted
from core.workspace import Actor, limits
from pages.parts import widgets


def draw(actor: Actor) -> None:
    before, used = limits.get(actor), sum(limits.messages_this_month(actor).values())
    if allowance := before.monthly_messages:
        st.progress(min(used / allowance, 1.0), f"{used:,} of {counted(allowance, 'message')} used this month")
    else:
        st.markdown(f"**{counted(used, 'message')}** used this month.")
    problems = widgets.Problems()
    with st.form("limits", border=False):
        typed = {}
        for field, label, about, if_empty in (
            (
                "monthly_messages",
                "Monthly allowance of messages",
                "Each agent reply, in a test or the playground, is one message. When they run out, "
                "the remaining tests end in Error.",
                "No limit",
            ),
            (
                "tests_per_agent",
                "Most tests in one agent",
                f"Up to {MAX_TESTS:,}. An agent that already has more keeps them.",
                f"{MAX_TESTS:,}",
            ),
            (
                "runs_kept",
                "Runs kept for each agent",
                "Older runs and their chats are deleted when the agent's next run ends, and leave its trend.",
                "All of them",
            ),
        ):
            with st.container(gap="xxsmall"):
                number = st.number_input(
                    label, value=None, step=1, placeholder=if_empty, width=260, key=_filled(field, before)
                )
                st.caption(about)
                problems.beside(field)
            if number is not None:
                typed[field] = number
        saving = st.form_submit_button("Save", type="primary")
    if saving:
        with problems.shown():
            _save(actor, before, Limits.parse(typed))


def _filled(field: str, saved: Limits) -> str:
    """The field's key. Given a starting value directly, a number field could never be emptied again."""
    key = f"limit-{field}"
    st.session_state.setdefault(key, getattr(saved, field))
    return key


def _save(actor: Actor, before: Limits, after: Limits) -> None:
    def save() -> str:
        limits.save(actor, after)
        return "Limits saved."

    if after.runs_kept and (before.runs_kept is None or after.runs_kept < before.runs_kept):
        widgets.confirm(
            f"Keep only the last {counted(after.runs_kept, 'run')}?",
            "Each agent's older runs are deleted for good when its next run ends.",
            "Delete older runs",
            save,
        )
    else:
        widgets.done(save())
