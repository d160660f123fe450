"""At a run's end: what it shows about the edits since the last check."""

from collections import defaultdict

from core.records.change import Findings
from core.records.outcome import Tally
from core.records.run import Run
from core.records.text import fold
from core.runs.edits import edits_between, that_matter
from core.runs.facts import replaced_facts
from core.runs.plan import ChatPlan
from core.store import Database, agents, results, runs, tests


def record_findings(db: Database, run: Run, plan: ChatPlan) -> None:
    with db.transaction():
        if plan.since_version is not None and plan.since_version < run.version:
            runs.set_findings(db, run.id, _findings(db, run, plan, plan.since_version))
        if run.whole and not runs.get(db, run.id).tally.errors:
            agents.mark_checked(db, run.subject_id, run.version)


def _findings(db: Database, run: Run, plan: ChatPlan, since_version: int) -> Findings:
    old, new = (agents.spec(db, run.subject_id, number) for number in (since_version, run.version))
    edits = that_matter(edits_between(old, new))
    main = [result for result in results.of_run(db, run.id) if result.purpose == "main"]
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
    return Findings(
        since_version=since_version, edits=tuple(edits), untested=tuple(untested), replaced_facts=tuple(facts)
    )
