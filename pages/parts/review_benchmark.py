"""Judges side by side, on the chats that people have reviewed."""

import streamlit as st

from core.records.review import Benchmark
from core.records.saved import SavedAgent
from core.records.text import counted
from core.workspace import Actor, judge_benchmark, judging
from pages.parts import model_calls, widgets
from pages.parts.text import md


def draw(actor: Actor, agent: SavedAgent) -> None:
    if not (reviewed := judge_benchmark.size(actor, agent.id)):
        widgets.empty(
            "No reviewed chats yet",
            "Once people have reviewed some of the judge's verdicts, other models can be tried on the same chats.",
        )
        return
    judges = judge_benchmark.judges_tried(actor, agent.id)
    if actor.person.can("editor"):
        judges = _choose(actor, agent, judges, reviewed)
    _table(judge_benchmark.standing(actor, agent.id, judges))


def _choose(actor: Actor, agent: SavedAgent, tried: list[str], reviewed: int) -> list[str]:
    key = f"judges-{agent.id}"
    st.session_state.setdefault(key, tried[-judge_benchmark.MOST_JUDGES :])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen: list[str] = st.multiselect(
            "Models to try as the judge",
            sorted({*tried, *judging.known_judges(actor)}),
            key=key,
            accept_new_options=True,
            max_selections=judge_benchmark.MOST_JUDGES,
            placeholder="Choose a model, or type its name",
            persist_state="session",
        )
        pressed = st.button("Compare", type="primary", disabled=not chosen)
    cost = st.empty()

    def say_cost() -> None:
        calls = model_calls.at_most(judge_benchmark.most_calls(actor, agent.id, chosen)) if chosen else ""
        cost.caption(
            f"Each model judges {counted(reviewed, 'reviewed chat')}, skipping those that it has done. {calls}"
        )

    say_cost()
    if pressed:
        with widgets.refusals_shown(), st.spinner("Judging the reviewed chats…"):
            chosen = judge_benchmark.compare(actor, agent.id, chosen)
        say_cost()
    return chosen


def _table(benchmark: Benchmark) -> None:
    named = [("As first judged", benchmark.first_verdicts), *benchmark.judges.items()]
    rows = [
        {"Judge": name}
        | {title: str(figure) for title, figure in counts.figures.items() if title != "Kappa"}
        | {"Undecided": f"{counts.errors:,}"}
        for name, counts in named
    ]
    st.dataframe(rows, hide_index=True)
    said = f"All on the same {counted(benchmark.compared, 'chat')}, against the reviewers' verdicts."
    if left := benchmark.reviewed - benchmark.compared:
        said += f" Comparing again adds {left:,} more."
    st.caption(f"{said} Use this to choose a judge. These chats include hard cases, so everyday results may be better.")
    if benchmark.cause:
        st.warning(md(f"Some chats were not decided. {benchmark.cause}"), icon=":material/warning:")
