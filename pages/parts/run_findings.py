"""Which edit broke what, where a replaced fact still stands, and what nobody tested."""

from collections import defaultdict

import streamlit as st

from core.records.base import digest
from core.records.change import Edit
from core.records.errors import NotFound
from core.records.run import Run
from core.records.text import counted, shorten
from core.runs.edits import text_of
from core.runs.facts import FOLLOWED_FOR
from core.runs.report import Report, TestReport, blame, still_standing
from core.workspace import Actor, agents, jobs, runs, tests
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
    failing_since(actor, report, report.still_failing)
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
        revisions = {saved.id: saved.revision for saved in tests.every(actor, run.subject_id)}
        waiting = [test for test in broken if revisions.get(test.comparison.test_id) == test.telling.revision]
        for test in (shown := (waiting or broken)[:_SHOWN_AT_MOST]):
            st.markdown(md(_what_it_expects(report, edit, test)))
        more = f"It touched {counted(len(broken), 'test')} in all. " if len(broken) > len(shown) else ""
        # Once one way out is taken, taking the other as well would break the test again.
        if settled := _settled(actor, run, edit, old, new, tests_changed=0 if waiting else len(broken)):
            st.markdown(md(f"{more}{settled}"))
            return
        st.caption(f"{more}Either the test is out of date, or the edit is wrong.")
        if not actor.person.can("editor"):
            return
        with st.container(horizontal=True):
            for test in shown:
                label = "Update the test" if len(shown) == 1 else md(f'Update "{test.name}"')
                if st.button(label, key=f"update-{key}-{test.telling.id}", icon=":material/edit:"):
                    _update(actor, report, test)
            if old != new:
                _restore_button(actor, run, edit, old_version, key)


def failing_since(actor: Actor, report: Report, still_failing: list[TestReport]) -> None:
    """Leads to the runs in which these tests broke, where the cause is."""
    names = {test.comparison.test_id: test.name for test in still_failing}
    broken: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for first in runs.first_failures(actor, report.run, still_failing):
        broken[first.run_id, blame(first.suspects[0]) if first.has_cause else ""].append(names[first.test_id])
    for (run_id, cause), named in list(broken.items())[:_SHOWN_AT_MOST]:
        which = f'"{named[0]}" has' if len(named) == 1 else f"{len(named):,} tests have"
        since = cause or when(jobs.get(actor, run_id).started_at)
        label = md(f"{which} failed since {since}. See that run")
        link("results", label, "history", agent=report.run.subject_id, run=run_id)


def _settled(actor: Actor, run: Run, edit: Edit, old: str, new: str, *, tests_changed: int) -> str:
    """What has been done about it since the run, if anything."""
    try:
        today = text_of(edit, agents.spec(actor, run.subject_id))
    except NotFound:
        return "The agent has been deleted."
    which = "the test has" if tests_changed == 1 else "those tests have"
    done = [f"{which} been edited or deleted"] * bool(tests_changed)
    if today != new:
        done.insert(0, f"{edit.title} has been {'put back as it was' if today == old else 'edited again'}")
    return f"Since this run, {', and '.join(done)}." if done else ""


def _what_it_expects(report: Report, edit: Edit, test: TestReport) -> str:
    for fact in report.facts_expected_by(test.name):
        if fact.edit.key == edit.key:
            return f'"{test.name}" expects "{fact.old}", which became "{fact.new}".'
    return f'"{test.name}" fails: {shorten(test.telling.reason, 200)}'


def _update(actor: Actor, report: Report, test: TestReport) -> None:
    agent_id, facts = report.run.subject_id, report.facts_expected_by(test.name)
    with widgets.refusals_shown():
        saved, updated = tests.with_facts_updated(actor, agent_id, test.comparison.test_id, facts)
        test_editor.open_with(agent_id, updated.model_dump(), saved)


def _restore_button(actor: Actor, run: Run, edit: Edit, version: int, key: str) -> None:
    what = "the article" if edit.part == "article" else edit.title
    label = "Remove the article" if edit.how == "added" else f"Restore {what}"
    if st.button(label, key=f"restore-{key}", icon=":material/undo:"):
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
