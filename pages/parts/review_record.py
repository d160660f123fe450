"""What the random reviews say about the judge."""

import streamlit as st

from core.records.agreement import ENOUGH_REVIEWS, share_of
from core.records.review import JudgeRecord
from core.records.saved import SavedAgent
from core.records.text import counted
from core.workspace import Actor, reviews
from pages.parts import widgets
from pages.parts.text import md

_MEANINGS = {
    "Real failures missed": "Of the chats that a reviewer failed, those that had passed. They flatter the pass rate.",
    "False alarms": "Of the chats that a reviewer passed, those that had failed.",
    "Agreement": "How often the reviewer gave the same verdict.",
    "Kappa": "Agreement beyond chance: 1 is perfect, 0 is no better than guessing. It needs passes and failures.",
}


def draw(actor: Actor, agent: SavedAgent) -> None:
    record = reviews.record_of(actor, agent.id)
    if record.agreement.compared:
        _figures(record)
    else:
        widgets.empty("No random reviews yet", "The record shows here once an editor has reviewed a verdict.")
    if (kept := reviews.brief_keeping_lately(actor, agent.id)).broke:
        st.subheader("The simulated customer", anchor=False)
        st.markdown(md(f"Broke its brief, in the judge's view: {share_of(kept.broke, kept.checked)} recent chats."))
        st.caption("Those verdicts stand: a second chance for failures alone would flatter the bot.")


def _figures(record: JudgeRecord) -> None:
    counts = record.agreement
    if record.is_telling:
        _rates(record)
    else:
        # A rate from a handful of reviews would look like a finding.
        st.info(md(progress(record)), icon=":material/hourglass_top:")
        st.markdown(
            f"So far: {counts.agreed:,} agreed with, {counted(counts.missed, 'real failure')} missed, "
            f"{counted(counts.false_alarms, 'false alarm')}. That is too few reviews to give rates."
        )
    basis = f"From {counted(counts.compared, 'verdict')} by {record.judge or 'rule checks'}, drawn at random."
    unsure = f" For {record.unsure:,} more, the reviewer could not tell." if record.unsure else ""
    st.caption(md(f"{basis}{unsure} Chats that were picked for another reason do not count here."))


def _rates(record: JudgeRecord) -> None:
    counts = record.agreement
    with st.container(key="headline"):
        widgets.toned("good" if counts.is_clean else "unsure", sentence(record))
    for column, (name, figure) in zip(st.columns(4, border=True), counts.figures.items(), strict=True):
        with column, st.container(gap=None):
            st.metric(name, figure.value, help=_MEANINGS[name])
            st.caption(figure.counts or ("From −1 to 1" if name == "Kappa" else "No such chat yet"))


def sentence(record: JudgeRecord) -> str:
    counts, who = record.agreement, "the judge" if record.judge else "the rule checks"
    missed = (
        f"{who} missed {counts.missed:,} of {counted(counts.real_failures, 'real failure')}"
        if counts.real_failures
        else f"there was no real failure for {who} to miss"
    )
    agreement = f"reviewers agreed on {counts.agreed:,} of {counts.compared:,}"
    return f"In {counted(counts.compared, 'random review')}, {missed} ({agreement})."


def progress(record: JudgeRecord) -> str:
    if record.is_telling:
        return sentence(record)
    done = f"{record.agreement.compared} of {ENOUGH_REVIEWS} random reviews done."
    return f"{done} From {ENOUGH_REVIEWS} on, the record shows beside the pass rate."
