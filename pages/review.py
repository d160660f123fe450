"""Review: can the verdicts be trusted? People check a sample, and the judge's record follows from that."""

import streamlit as st

from core.records.saved import SavedAgent
from core.workspace import Actor, reviews
from pages.parts import review_benchmark, review_queue, review_record, widgets
from pages.parts.screens import link


def draw(actor: Actor, agent: SavedAgent) -> None:
    widgets.heading("Review", f"{agent.name} · Check a sample of verdicts, to learn how far to trust the rest.")
    if not reviews.has_verdicts(actor, agent.id):
        with widgets.empty("No verdicts yet", "Run the tests first. Their verdicts then come here for review."):
            link("results", "Go to Results", "fact_check", agent=agent.id)
        return
    parts = {"Review verdicts": review_queue.draw} if actor.person.can("editor") else {}
    parts |= {"The judge's record": review_record.draw, "Compare judges": review_benchmark.draw}
    for tab, draw_part in zip(st.tabs(list(parts), key="review-tab", on_change="rerun"), parts.values(), strict=True):
        if tab.open:
            with tab:
                draw_part(actor, agent)
