"""At a run's end: what it shows about the edits since the last check."""

from collections import defaultdict

from core.records.change import Findings, ReplacedFact
from core.records.models import Connection
from core.records.outcome import Tally
from core.records.run import Result, Run
from core.records.text import fold
from core.runs.checks import counts_as_check, last_check
from core.runs.edits import edits_between, that_matter
from core.runs.facts import FOLLOWED_FOR, left_standing, replaced_facts
from core.runs.plan import ChatPlan
from core.store import Database, agents, results, runs, tests


def record_findings(db: Database, run: Run, plan: ChatPlan, connection: Connection) -> None:
    main = [result for result in results.of_run(db, run.id) if result.purpose == "main"]
    findings = _findings(db, run, plan, main).but(is_check=counts_as_check(db, run, main, connection))
    with db.transaction():
        runs.set_findings(db, run.id, findings)
        if findings.is_check:
            agents.mark_checked(db, run.subject_id, run.version)


def _findings(db: Database, run: Run, plan: ChatPlan, main: list[Result]) -> Findings:
    since_version, earlier = plan.since_version or run.version, _facts_of_the_last_check(db, run)
    if since_version >= run.version and not earlier:
        return Findings()
    old, new = (agents.spec(db, run.subject_id, number) for number in (since_version, run.version))
    edits = that_matter(edits_between(old, new))
    tallies: defaultdict[str, Tally] = defaultdict(Tally)
    for result in main:
        tallies[result.test_id] = tallies[result.test_id].plus(result.verdict)
    reached = {article for result in main for article in result.articles}
    # An outside bot that names no sources leaves it unknown what was reached.
    known = run.whole and bool(reached or not new.settings.runs_elsewhere)
    untested = [
        edit
        for edit in edits
        if known and edit.part == "article" and edit.how != "removed" and not {edit.key, fold(edit.title)} & reached
    ]
    suite = [(saved.test, tallies[saved.id]) for saved in tests.at(db, plan.revisions)]
    facts = replaced_facts(old, new, edits, suite)
    facts += left_standing(earlier, facts, new, suite)
    return Findings(
        since_version=since_version, edits=tuple(edits), untested=tuple(untested), replaced_facts=tuple(facts)
    )


def _facts_of_the_last_check(db: Database, run: Run) -> list[ReplacedFact]:
    earlier = [other for other in runs.recent(db, run.subject_id) if other.id < run.id] if run.whole else []
    if (check := last_check(db, earlier)) is None:
        return []
    return [
        fact.but(first_found=found)
        for fact in runs.findings(db, check.id).replaced_facts
        if run.started_at - (found := fact.first_found or check.started_at) < FOLLOWED_FOR
    ]
