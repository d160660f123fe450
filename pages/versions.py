"""Versions: who changed what and when, and the way back."""

import streamlit as st

from core.records.change import Edit
from core.records.errors import Invalid
from core.records.run import Run
from core.records.saved import SavedAgent, Version
from core.records.text import counted, shorten
from core.runs.edits import describe, that_matter
from core.workspace import Actor, agents, previews, trends, versions
from pages.parts import text, widgets
from pages.parts.screens import link
from pages.parts.text import md, when

_VERSIONS_A_PAGE = 8
_EDITS_A_PAGE = 10
_HOW = {"added": ":green-badge[Added]", "changed": ":blue-badge[Changed]", "removed": ":red-badge[Deleted]"}


def draw(actor: Actor, agent: SavedAgent) -> None:
    widgets.heading("Versions", f"{agent.name} · Every change makes a version, and none is ever lost.")
    if agent.settings.runs_elsewhere and actor.person.can("editor"):
        _note_form(actor, agent)
    every = {version.number: version for version in agents.versions(actor, agent.id)}
    chosen = every[_asked_for("version", every) or agent.version]
    listing, detail = st.columns([2, 3], gap="large")
    with listing:
        _listing(actor, agent, list(every.values()), chosen)
    with detail:
        _about(actor, agent, chosen, trends.by_version(actor, agent.id).get(chosen.number))
        _changes(actor, agent, chosen, every)


def _asked_for(name: str, every: dict[int, Version]) -> int | None:
    return next((number for number in every if str(number) == st.query_params.get(name)), None)


def _note_form(actor: Actor, agent: SavedAgent) -> None:
    with st.form("note", clear_on_submit=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = "Rehearsal cannot see inside this bot. What changed in it?"
            note = st.text_input(label, placeholder="New returns policy", max_chars=500).strip()
            saved = st.form_submit_button("Save as a version")
        if saved:
            with widgets.refusals_shown():
                if not note:
                    raise Invalid("Say what changed first.")
                agents.note_change(actor, agent.id, note)
                st.query_params.pop("version", None)
                widgets.done("Noted. Check changes on the Overview plays every test afresh.")


def _listing(actor: Actor, agent: SavedAgent, every: list[Version], chosen: Version) -> None:
    rows = st.container(gap=None)
    shown = widgets.one_page_of(every, f"versions-{agent.id}", _VERSIONS_A_PAGE)
    edits = versions.edits_made(actor, agent.id, [version.number for version in shown])
    for version in shown:
        with rows, widgets.row(f"version-{version.number}"):
            with st.container(gap=None):
                label = f"Version {version.number}: {md(_summary(version, edits.get(version.number, [])))}"
                if st.button(
                    f"**{label}**" if version == chosen else label, type="tertiary", key=f"open-{version.number}"
                ):
                    st.query_params.from_dict({"agent": agent.id, "version": str(version.number)})
                    st.rerun()
                st.caption(md(f"{version.author} · {when(version.created_at)}"))
            if version == chosen:
                st.markdown(":material/arrow_forward:", width="content")


def _summary(version: Version, edits: list[Edit]) -> str:
    if version.note or not edits:
        return shorten(version.note or "Created", 60)
    return shorten(edits[0].title if len(edits) == 1 else describe(edits), 60)


def _about(actor: Actor, agent: SavedAgent, version: Version, run: Run | None) -> None:
    current = version.number == agent.version
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.header(f"Version {version.number}{' :gray-badge[Current]' * current}", anchor=False)
            st.caption(md(" · ".join(filter(None, (version.author, when(version.created_at), version.note)))))
        if not current and actor.person.can("editor") and st.button("Restore", icon=":material/history:"):
            _confirm_restoring(actor, agent, version.number)
    if run:
        link("results", md(f"Its latest run: {run.tally.sentence}"), "fact_check", agent=agent.id, run=run.id)
    else:
        st.caption("This version has had no run of all tests.")


def _changes(actor: Actor, agent: SavedAgent, version: Version, every: dict[int, Version]) -> None:
    others = [number for number in every if number != version.number]
    if not others:
        articles = counted(len(agents.spec(actor, agent.id).articles), "article")
        st.markdown(f"The first version, with {articles}. Changes to it will show here, word by word.")
        return
    usual = next(n for n in (_asked_for("since", every), version.number - 1, 2) if n in others)
    other = st.selectbox(
        "Compare with",
        others,
        others.index(usual),
        format_func=lambda number: f"Version {number} · {every[number].author} · {when(every[number].created_at)}",
    )
    old, new = sorted((other, version.number))
    difference = versions.between(actor, agent.id, old, new)
    if not difference.edits:
        st.markdown(f"Versions {old} and {new} have the same settings and articles.")
        return
    st.markdown(md(f"From version {old} to version {new}, {describe(difference.edits)} changed."))
    # Settings come first: a few of them would be lost behind many articles.
    edits = sorted(difference.edits, key=lambda edit: edit.part != "setting")
    for edit in widgets.one_page_of(edits, f"edits-{old}-{new}", _EDITS_A_PAGE):
        title = edit.title if edit.part == "article" else edit.title.capitalize()
        with st.container(gap="xsmall"):
            st.markdown(f"{_HOW[edit.how]} **{md(title)}**")
            text.diff(*difference.texts(edit))


def _confirm_restoring(actor: Actor, agent: SavedAgent, number: int) -> None:
    def restore() -> str:
        if not agents.restore(actor, agent.id, number, agent.version):
            return f"The agent is already the same as version {number}."
        st.query_params.from_dict({"agent": agent.id})
        return f"Version {number} is restored, as a new version."

    edits = that_matter(versions.between(actor, agent.id, agent.version, number).edits)
    said = [f"This puts {describe(edits)} back as in version {number}." if edits else "Nothing differs from it now."]
    if newer := sum(edit.how == "removed" for edit in edits):
        said.append(f"That deletes {counted(newer, 'article')} added since.")
    if agent.settings.runs_elsewhere:
        said.append("Nothing changes inside the bot itself.")
    said.append("The present version stays in this list, so you can come back to it.")
    to_approve = previews.to_approve(agent.settings, agents.as_restored(actor, agent.id, number).settings)
    lead = "By restoring, you approve these:" if actor.person.can("admin") else "These take an admin:"
    consequence = "\n\n".join([" ".join(said), *([lead, *to_approve] if to_approve else [])])
    widgets.confirm(f"Restore version {number}?", consequence, "Restore this version", restore)
