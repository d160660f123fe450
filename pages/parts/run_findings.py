"""Which edit broke what, where a replaced fact still stands, and what nobody tested."""

from collections import defaultdict

import streamlit as st

from core.records.base import digest
from core.records.change import Edit
from core.records.errors import NotFound
from core.records.text import counted, shorten
from core.runs.edits import text_of
from core.runs.facts import FOLLOWED_FOR
from core.runs.report import Report, TestReport, blame, still_standing
from core.workspace import Actor, agents, tests
from pages.parts import test_editor, text, widgets
from pages.parts.screens import article_address, go, link
from pages.parts.text import md, when

_SHOWN_AT_MOST = 5


def draw(actor: Actor, report: Report) -> None:
    blamed: defaultdict[tuple[Edit, bool], list[TestReport]] = defaultdict(list)
    for test in report.tests:
        for edit in test.comparison.suspects if test.comparison.change == "regressed" else ():
            blamed[edit, test.comparison.has_cause].append(test)
    for edit, is_cause in sorted(blamed, key=lambda key: (not key[1], -len(blamed[key])))[:_SHOWN_AT_MOST]:
        suspect(actor, report, edit, blamed[edit, is_cause])
    if report.stale_facts or report.findings.untested:
        with st.container(border=True):
            _stale_facts(actor, report)
            _untested(actor, report)


def suspect(actor: Actor, report: Report, edit: Edit, broken: list[TestReport]) -> None:
    """An edit with its diff, and the two ways out: the bot is wrong, or the test is out of date."""
    run, comparison = report.run, broken[0].comparison
    old_version = comparison.baseline_version or run.version
    old, new = (text_of(edit, agents.spec(actor, run.subject_id, number)) for number in (old_version, run.version))
    key = digest([edit.as_json(), comparison.has_cause])
    with st.container(border=True):
        st.subheader(md(f"{'Cause' if comparison.has_cause else 'Suspect'}: {blame(edit)}"), anchor=False)
        if old == new:
            st.caption("The default model changed since the earlier run.")
        else:
            text.diff(old, new)
        shown = broken[:_SHOWN_AT_MOST]
        for test in shown:
            st.markdown(md(_what_it_expects(report, test)))
        more = f"It touched {counted(len(broken), 'test')} in all. " if len(broken) > len(shown) else ""
        st.caption(f"{more}Either the test is out of date, or the edit is wrong.")
        if not actor.person.can("editor"):
            return
        with st.container(horizontal=True):
            for test in shown:
                label = "Update the test" if len(shown) == 1 else md(f'Update "{test.name}"')
                if st.button(label, key=f"update-{key}-{test.telling.id}", icon=":material/edit:"):
                    _update(actor, report, test)
            _restore_button(actor, report, edit, old_version, key, shown=old != new)


def _what_it_expects(report: Report, test: TestReport) -> str:
    for fact in report.facts_expected_by(test.name):
        return f'"{test.name}" expects "{fact.old}", which is now "{fact.new}".'
    return f'"{test.name}" fails: {shorten(test.telling.reason, 200)}'


def _update(actor: Actor, report: Report, test: TestReport) -> None:
    agent_id, facts = report.run.subject_id, report.facts_expected_by(test.name)
    with widgets.refusals_shown():
        saved, updated = tests.with_facts_updated(actor, agent_id, test.comparison.test_id, facts)
        test_editor.open_with(agent_id, updated.model_dump(), saved)


def _restore_button(actor: Actor, report: Report, edit: Edit, version: int, key: str, *, shown: bool) -> None:
    run = report.run
    try:
        as_run, today = (text_of(edit, agents.spec(actor, run.subject_id, number)) for number in (run.version, None))
    except NotFound:
        return
    if as_run != today:
        restored = today == text_of(edit, agents.spec(actor, run.subject_id, version))
        st.caption("It has been put back as it was." if restored else "It has been edited again since this run.")
        return
    what = "the article" if edit.part == "article" else edit.title
    label = "Remove the article" if edit.how == "added" else f"Restore {what}"
    if shown and st.button(label, key=f"restore-{key}", icon=":material/undo:"):
        with widgets.refusals_shown():
            agents.undo(actor, run.subject_id, edit, version)
            widgets.say_next(f"{edit.title[0].upper()}{edit.title[1:]} is as it was. Check changes to be sure.")
            go("results", agent=run.subject_id)


def _stale_facts(actor: Actor, report: Report) -> None:
    agent_id = report.run.subject_id
    for fact in report.stale_facts:
        st.markdown(f"**{md(still_standing(fact))}** " + md(f'In {fact.edit.title}, it became "{fact.new}".'))
        if fact.first_found:
            st.caption(
                f"First found {when(fact.first_found)}. If it is correct in these places, leave it: "
                f"this reminder ends {when(fact.first_found + FOLLOWED_FOR)}."
            )
        ids = {article.key: article.id for article in agents.spec(actor, agent_id, report.run.version).articles}
        with st.container(horizontal=True):
            for key, title in list(fact.titles_by_key.items())[: 2 * _SHOWN_AT_MOST]:
                link("knowledge", md(title), "menu_book", **article_address(agent_id, title, ids.get(key, "")))
            for title in fact.settings:
                link("agent", md(title.capitalize()), "smart_toy", agent=agent_id)
            for test in [test for test in report.tests if test.name in fact.passing_tests][: 2 * _SHOWN_AT_MOST]:
                link("result", md(test.name), "checklist", agent=agent_id, id=test.telling.id)


def _untested(actor: Actor, report: Report) -> None:
    if not (untested := report.findings.untested):
        return
    st.markdown("**Changed, and no test reached it**")
    can_edit = actor.person.can("editor")
    for edit in widgets.one_page_of(untested, f"untested-{report.run.id}", _SHOWN_AT_MOST):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(md(edit.title), width="content")
            if can_edit and st.button("Add a test", key=f"add-test-{edit.key}", icon=":material/add:"):
                test_editor.open_for_article(actor, report.run.subject_id, edit)
