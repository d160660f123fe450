import asyncio
from collections import Counter

import pytest

from core.files.cases import grid_changes
from core.records.errors import Conflict, Forbidden, Invalid
from core.records.suite import OutputField
from core.records.suite_run import SuiteRequest
from core.workspace import jobs, suite_runs, suites
from core.workspace.startup import start_serving
from tests.fakes.provider import failure, in_turn
from tests.prompts.suites import Triage, case, numbered
from tests.support import until

BILLING, OTHER = {"category": "billing"}, {"category": "other"}
TWO_VERSIONS = {"v1": "Vague.", "v2": "Precise."}


def test_repeats_are_separate_calls_and_a_case_that_passes_sometimes_is_fragile(owner, connected):
    connected.on["Answer"] = in_turn(BILLING, OTHER, BILLING)
    triage = Triage.create(owner, [case("Invoice")])
    report = triage.run()
    assert (len(connected.calls), report.run.tally.counts) == (3, "2 of 3")
    assert report.fragile(report.scores[0]) == [case("Invoice").key]
    triage.run()
    assert len(connected.calls) == 6


def test_more_repeats_do_not_narrow_the_interval(owner, connected):
    triage = Triage.create(owner, [*numbered(3), case("Crash", "technical")])
    assert triage.run(repeat=1).scores[0].interval == triage.run(repeat=5).scores[0].interval


def test_one_run_compares_versions_across_models(owner, connected):
    connected.on["Answer"] = lambda call: BILLING if "Precise" in call.text and call.body["model"] == "a" else OTHER
    triage = Triage.create(owner, numbered(10), versions=TWO_VERSIONS, models=["a", "gpt-4o-mini"])
    estimate = suite_runs.estimate_for(owner, triage.id, SuiteRequest(repeat=2))
    assert estimate.sentence == "10 cases × 2 repeats × 2 versions × 2 models = 80 calls"
    report = triage.run(repeat=2)
    assert len(connected.calls) == 80
    assert [score.accuracy for score in report.scores] == [0, 0, 1, 0]
    assert report.findings[0] == "v2 on a is better than v1 on a by more than noise: it fixed 10 cases and broke 0."
    assert [score.label for score in report.below_mark] == ["v2 on gpt-4o-mini"]
    assert (report.scores[0].cost, report.scores[1].cost > 0, report.scores[1].seconds > 0) == (None, True, True)


def test_the_confusion_matrix_counts_stray_answers_and_no_errors(owner, connected):
    answers = {"right": BILLING, "wrong": OTHER, "stray": "Billing, I think", "down": failure(400)(None)}
    connected.on["Answer"] = lambda call: answers[call.last]
    report = Triage.create(owner, list(map(case, answers))).run(repeat=1)
    cells = suite_runs.confusion(owner, report, report.scores[0], "category")
    assert {cell.got: cell.times for cell in cells} == {"billing": 1, "other": 1, "": 1}


def test_errors_stay_outside_the_accuracy_and_only_they_are_run_again(owner, connected):
    connected.on["Answer"] = lambda call: failure(400)(call) if call.last == "Invoice 0" else BILLING
    triage = Triage.create(owner, numbered(3))
    report = triage.run(repeat=2)
    assert (report.scores[0].accuracy, report.tone) == (1, "unsure")
    assert report.headline.startswith("Incomplete: 4 of 4 judged passed, 2 errors.")
    connected.on["Answer"] = BILLING
    again = triage.finish(suite_runs.rerun_errors(owner, report.run.id))
    assert (again.run.tally.counts, again.run.carried_over, len(connected.calls)) == ("6 of 6", 4, 8)


def test_a_cancelled_run_keeps_what_was_answered(owner, connected):
    connected.on["Answer"] = lambda call: BILLING if call.last == "Invoice 0" else asyncio.sleep(60)
    triage = Triage.create(owner, numbered(4))
    run = triage.start(repeat=1)
    until(lambda: jobs.get(owner, run.id).tally.passed)
    jobs.cancel(owner, run.id)
    assert triage.finish(run).headline == "Cancelled: 1 of 1 judged passed, 0 errors, 3 not run."


def test_a_case_in_one_prompt_is_left_out_for_every_version(owner, connected):
    example = "I was charged twice for my order"
    versions = {"v1": "Sort it.", "v2": f'Sort it. "{example}" is billing.'}
    triage = Triage.create(owner, [case(example), case("Crash", "technical")], versions=versions)
    report = triage.run()
    assert [score.accuracy for score in report.scores] == [0, 0]
    assert report.left_out == "Left out of the score: 1 case found in a prompt."
    assert list(suites.cases(owner, triage.id).left_out.values()) == ["It also stands in v2."]


def test_held_out_cases_run_only_in_validations_which_are_counted_and_show_the_gap(owner, connected):
    held_out = [case("Secret 1", holdout=True), case("Secret 2", "other", holdout=True)]
    triage = Triage.create(owner, [*numbered(2), *held_out], versions=TWO_VERSIONS)
    assert triage.run(holdout=True, repeat=1).scores[0].gap is None
    assert Counter(call.text for call in connected.calls) == {"Precise.\nSecret 1": 1, "Precise.\nSecret 2": 1}
    connected.calls.clear()
    triage.run()
    assert not any("Secret" in call.text for call in connected.calls)
    validation = triage.run(holdout=True)
    assert (validation.scores[0].gap, suite_runs.validations(owner, triage.id)) == (0.5, 2)
    assert validation.cases == {}
    assert suite_runs.outcomes(owner, validation, validation.scores[0], [held_out[1].key]) == {}


def test_the_gap_is_not_taken_from_a_run_with_errors(owner, connected):
    triage = Triage.create(owner, [case("Invoice"), case("Crash", "technical"), case("Secret", holdout=True)])
    triage.run(repeat=1)
    connected.on["Answer"] = lambda call: failure(400)(call) if call.last == "Crash" else None
    triage.run(repeat=1)
    assert triage.run(holdout=True).scores[0].variant.working == 0.5


def test_a_broken_case_is_reported_even_when_small_gains_make_up_for_it(owner, connected):
    answers = {"Vague.\nInvoice 0": BILLING, "Precise.\nInvoice 0": OTHER}
    answers |= {f"Vague.\nInvoice {n}": in_turn(OTHER, BILLING) for n in (1, 2, 3)}
    connected.on["Answer"] = lambda call: in_turn(answers.get(call.text))(call)
    [finding] = Triage.create(owner, numbered(4), versions=TWO_VERSIONS).run().findings
    assert finding.endswith("it fixed 0 cases and broke 1.")


def test_a_score_that_rounds_up_to_the_pass_mark_is_just_below_it(owner, connected):
    report = Triage.create(owner, [*numbered(2), case("Crash", "technical")], pass_mark=0.67).run(repeat=1)
    assert report.headline == "v1 is 67% right (2 of 3 answers), just below the pass mark of 67%."


def test_adding_cases_never_moves_one_across_the_split(owner):
    triage = Triage.create(owner, numbered(60), holdout=0.3)
    before = triage.working
    suites.save_cases(owner, triage.id, numbered(60, "Refund"))
    assert 0 < len(before) < 60
    assert [each for each in triage.working if "Invoice" in each.input] == before


def test_a_case_that_is_held_out_later_is_hidden_in_earlier_runs(owner, connected):
    triage = Triage.create(owner, numbered(2, category="other"))
    run = triage.run().run
    triage.set(holdout=1)
    report = suite_runs.report(owner, run.id)
    assert (report.failures(report.scores[0]), report.scores[0].tally.failed) == ([], 6)


def test_a_change_of_model_is_pointed_out_until_it_is_tested(owner, connected, monkeypatch):
    triage = Triage.create(owner, numbered(1))
    triage.run()
    assert suite_runs.model_change(owner, triage.id) == ""
    monkeypatch.setenv("OPENAI_MODEL", "newer")
    assert "now uses newer, but was last tested on fake-model" in suite_runs.model_change(owner, triage.id)
    triage.run()
    assert suite_runs.model_change(owner, triage.id) == ""


def test_results_outlive_edits_and_deletion(owner, connected):
    triage = Triage.create(owner, [case("Crash", "technical")])
    run = triage.run().run
    suites.save_cases(owner, triage.id, [case("Crash", "other")])
    suites.delete(owner, triage.id)
    assert list(suite_runs.report(owner, run.id).cases.values()) == [case("Crash", "technical")]


def test_cases_follow_a_renamed_field_and_are_set_aside_when_their_choice_goes(owner, connected):
    triage = Triage.create(owner, [case("Invoice"), case("Crash", "technical")])
    narrower = OutputField(type="choice", choices=("billing", "other"))
    suites.save_field(owner, triage.id, ("category", triage.settings.output["category"]), ("topic", narrower))
    assert [each.expected for each in triage.working] == [{"topic": "billing"}, {"topic": "technical"}]
    report = triage.run(repeat=1)
    assert (report.run.tally.counts, report.plan.unusable) == ("1 of 1", 1)


def test_edits_are_refused_when_outside_the_schema_or_on_stale_cases(owner):
    triage = Triage.create(owner, [case("Invoice")])
    with pytest.raises(Invalid, match='"refunds"'):
        suites.save_cases(owner, triage.id, [case("Invoice", "refunds")])
    suites.save_cases(owner, triage.id, [case("Invoice", "other")])
    with pytest.raises(Conflict):
        suites.save_cases(owner, triage.id, [case("Invoice", "technical")], [case("Invoice")])


def test_viewers_only_read(owner, as_role, connected):
    suite_id, viewer = Triage.create(owner, numbered(1)).id, as_role("viewer")
    assert suites.cases(viewer, suite_id).working
    for operation, *arguments in [
        (suite_runs.start, SuiteRequest()),
        (suite_runs.try_message, "v1", "", "Hello"),
        (suites.add_version, "Another"),
        (suites.save_cases, []),
        (suites.export,),
        (suites.delete,),
    ]:
        with pytest.raises(Forbidden):
            operation(viewer, suite_id, *arguments)


def test_a_case_that_is_reworded_in_the_grid_keeps_its_place_and_stays_in_view(owner):
    triage = Triage.create(owner, numbered(2, holdout=False), holdout=1)
    rows = [{"input": text, "category": "billing"} for text in ("Reworded", "Invoice 1", "Added")]
    said = suites.save_cases(owner, triage.id, *grid_changes(triage.working, rows, triage.settings))
    assert [each.input for each in triage.working] == ["Reworded", "Invoice 1"]
    assert said == "2 cases new or changed, of which 1 held out."


def test_saving_the_grid_says_when_there_are_fewer_cases(owner):
    triage = Triage.create(owner, numbered(3))
    rows = [{"input": "Reworded", "category": "billing"}]
    said = suites.save_cases(owner, triage.id, *grid_changes(triage.working, rows, triage.settings))
    assert said == "1 case new or changed; 2 fewer than before."


def test_the_dashboard_resumes_an_interrupted_run_and_loads_the_sample(owner, workspace, connected):
    connected.on["Answer"] = lambda call: BILLING if call.last == "Invoice 0" else asyncio.sleep(60)
    triage = Triage.create(owner, numbered(3))
    run = triage.start(repeat=1)
    until(lambda: jobs.get(owner, run.id).tally.passed)
    workspace.runner.stop(run.id, "interrupted")
    connected.on.clear()
    start_serving(workspace)
    assert triage.finish(run).run.tally.counts == "3 of 3"
    assert [call.last for call in connected.calls].count("Invoice 0") == 1
    assert suites.find(owner, "sample-triage")


def test_a_removed_versions_name_is_never_given_to_another_prompt(owner):
    triage = Triage.create(owner)
    suites.remove_version(owner, triage.id, suites.add_version(owner, triage.id, "Second."))
    assert suites.add_version(owner, triage.id, "Third.") == "v3"
