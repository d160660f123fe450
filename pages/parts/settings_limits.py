"""The monthly allowance, the most tests in an agent, and how many runs are kept."""

import streamlit as st

from core.records.limits import Limits
from core.records.test import MAX_TESTS
from core.records.text import counted
from core.workspace import Actor, limits
from pages.parts import widgets

_OPENED = "limits-opened"


def draw(actor: Actor) -> None:
    before, used = limits.get(actor), sum(limits.messages_this_month(actor).values())
    if allowance := before.monthly_messages:
        st.progress(min(used / allowance, 1.0), f"{used:,} of {counted(allowance, 'message')} used this month")
    else:
        st.markdown(f"**{counted(used, 'message')}** used this month.")
    opened, problems = _opened(before), widgets.Problems()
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
                    label, value=None, step=1, placeholder=if_empty, width=260, key=f"limit-{field}"
                )
                st.caption(about)
                problems.beside(field)
            if number is not None:
                typed[field] = number
        saving = st.form_submit_button("Save", type="primary")
    if saving:
        with problems.shown():
            _save(actor, opened, before, Limits.parse(typed))


def _opened(saved: Limits) -> Limits:
    """What the form started from. It starts afresh after a save, and whenever it comes on screen."""
    # Given a starting value directly, a number field could never be emptied again.
    fields = {f"limit-{field}": value for field, value in saved}
    if not all(key in st.session_state for key in (_OPENED, *fields)):
        st.session_state.update({_OPENED: saved, **fields})
    opened: Limits = st.session_state[_OPENED]
    return opened


def _save(actor: Actor, opened: Limits, before: Limits, after: Limits) -> None:
    def save() -> str:
        limits.save(actor, after, opened)
        del st.session_state[_OPENED]
        return "Limits saved."

    touched = after.runs_kept != opened.runs_kept
    if touched and after.runs_kept and (before.runs_kept is None or after.runs_kept < before.runs_kept):
        widgets.confirm(
            f"Keep only the last {counted(after.runs_kept, 'run')}?",
            "Each agent's older runs are deleted for good when its next run ends.",
            "Delete older runs",
            save,
        )
    else:
        widgets.done(save())
