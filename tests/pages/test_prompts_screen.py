import pytest

from core.records.base import now
from core.workspace import jobs, suites
from tests.fakes.provider import failure, in_turn
from tests.pages.grids import grid_rows, type_in_grid
from tests.prompts.suites import Triage, case, numbered

TABS = ["Results", "Prompt", "Fields", "Cases"]


def test_with_no_suite_it_says_what_to_do(screen, owner):
    assert "Start with New suite" in screen(owner, "prompts").text


def test_without_a_model_it_says_how_to_connect_one(screen, owner):
    Triage.create(owner, numbered(1))
    shown = screen(owner, "prompts")
    assert ("needs a model" in shown.text, "Run" in shown.buttons) == (True, False)


def test_failures_come_first_and_a_change_of_model_is_pointed_out(screen, owner, connected, monkeypatch):
    Triage.create(owner, [case("Invoice"), case("It crashes", "technical")]).run()
    monkeypatch.setenv("OPENAI_MODEL", "newer")
    shown = screen(owner, "prompts")
    assert "It crashes\ntechnical\nbilling" in shown.text
    assert "now uses newer, but was last tested on fake-model" in shown.text


@pytest.mark.parametrize("tab", TABS)
def test_a_viewer_gets_no_controls_and_no_held_out_case(screen, owner, as_role, connected, tab):
    triage = Triage.create(owner, [case("Invoice"), case("Secret", "other", holdout=True)])
    triage.run(holdout=True)
    shown = screen(as_role("viewer"), "prompts", tab=tab)
    assert [button.label for button in shown.app.main.button] == []
    assert "Secret" not in shown.text + "".join(table.value.to_csv() for table in shown.app.dataframe)


def test_a_wrong_answer_becomes_a_working_case(screen, owner, connected):
    triage = Triage.create(owner, holdout=1)
    shown = screen(owner, "prompts", tab="Try a message").fill("Message", "It crashes").click("Try it")
    assert "category: billing" in shown.text
    shown.fill("category", "technical").click("Add as a case")
    assert triage.working == [case("It crashes", "technical", holdout=False)]


def test_saving_a_prompt_makes_a_version_and_shows_the_difference(screen, owner):
    triage = Triage.create(owner)
    shown = screen(owner, "prompts", tab="Prompt").click("Save as a new version")
    assert "This is the same as v1." in shown.text
    shown.fill("Prompt", "Sort the email.").click("Save as a new version")
    assert triage.settings.versions == {"v1": "Sort the message.", "v2": "Sort the email."}
    assert "<del>message</del><ins>email</ins>" in shown.text


def test_saving_settings_keeps_what_someone_else_changed_meanwhile(screen, owner):
    triage = Triage.create(owner)
    shown = screen(owner, "prompts", tab="Settings")
    triage.set(holdout=0.2)
    suites.add_version(owner, triage.id, "Another.")
    shown.fill("Pass mark, %", 85.0).click("Save")
    assert (triage.settings.pass_mark, triage.settings.holdout, len(triage.settings.versions)) == (0.85, 0.2, 2)


def picker(shown, label):
    return next(box for box in shown.app.selectbox if box.label == label)


def open_tab(shown, triage, name):
    shown.app.session_state[f"tab-{triage.id}"] = name
    return shown.run()


def test_a_link_to_a_deleted_suite_says_so_and_shows_no_other_in_its_place(screen, owner, connected):
    kept, gone = Triage.create(owner, numbered(1)), Triage.create(owner, [case("Crash", "other")], name="gone")
    shown = screen(owner, "prompts", suite=gone.id, run=gone.run().run.id)
    suites.delete(owner, gone.id)
    shown.click("Run")
    assert ("This suite has been deleted" in shown.text, "Crash" in shown.text) == (True, False)
    assert jobs.count(owner, kept.id) == 0
    assert "No results yet" in shown.fill("Suite", kept.id).run().text


def test_a_link_to_a_cleared_run_or_to_another_suites_says_so_and_shows_the_latest(screen, owner, connected):
    triage, other = Triage.create(owner, numbered(1)), Triage.create(owner, [case("Crash", "other")], name="other")
    latest = triage.run().run
    for run_id in ("cleared", other.run().run.id):
        shown = screen(owner, "prompts", suite=triage.id, run=run_id)
        assert ("The run that this link led to" in shown.text, "Crash" in shown.text) == (True, False)
        assert picker(shown, "Run shown").value == latest.id


def test_deleting_a_suite_says_that_nothing_is_erased_and_leads_to_another(screen, owner, connected):
    _, gone = Triage.create(owner), Triage.create(owner, [case("Crash", "other")], name="gone")
    shown = screen(owner, "prompts", suite=gone.id, run=gone.run().run.id, tab="Settings").click("Delete this suite")
    assert any("Nothing is erased" in said.value for said in shown.app.markdown)
    next(button for button in shown.app.button if button.label == "Delete this suite").click()
    assert picker(shown.click("Delete"), "Suite").options == ["triage"]
    assert not shown.app.warning


def test_two_runs_of_one_minute_can_each_be_picked(screen, owner, connected, monkeypatch):
    moment = now()
    monkeypatch.setattr(jobs, "now", lambda: moment)
    triage = Triage.create(owner, numbered(1))
    older, newer = triage.run().run, triage.run().run
    shown = screen(owner, "prompts", run=older.id).fill("Run shown", newer.id).run()
    assert picker(shown, "Run shown").value == newer.id


def test_a_colleagues_new_version_does_not_change_which_versions_i_run(screen, owner, connected):
    triage = Triage.create(owner, numbered(1), versions={"v1": "Sort.", "v2": "Sort it."})
    shown = screen(owner, "prompts")
    shown.app.multiselect[0].set_value(["v1"]).run()
    suites.add_version(owner, triage.id, "Theirs.")
    shown.click("Run")
    assert [score.label for score in triage.finish(jobs.recent(owner, triage.id)[0]).scores] == ["v1"]


def test_a_score_comes_with_its_counts_and_errors_hold_back_the_likely_range(screen, owner, connected):
    connected.on["Answer"] = lambda call: {"category": "billing"} if call.last == "Invoice 0" else failure(400)(call)
    Triage.create(owner, numbered(10)).run(repeat=1)
    shown = screen(owner, "prompts")
    assert shown.app.segmented_control[1].options[0].replace("\\", "") == "v1: 1 of 1 right, 9 errors"
    assert "likely to be right" not in shown.text


def test_a_case_that_passes_sometimes_is_called_flaky(screen, owner, connected):
    connected.on["Answer"] = in_turn(*({"category": kind} for kind in ("billing", "other", "billing")))
    Triage.create(owner, numbered(1)).run()
    assert "Flaky: passed 2 of 3" in screen(owner, "prompts").text


def test_typed_cases_outlast_another_tab_an_import_and_a_colleagues_edit(screen, owner):
    triage = Triage.create(owner, numbered(3))
    shown = screen(owner, "prompts", tab="Cases")
    type_in_grid(shown, {0: {"category": "other"}}, [{"input": "Mine", "category": "technical"}], [1])
    open_tab(open_tab(shown, triage, "Fields"), triage, "Cases")
    suites.save_cases(owner, triage.id, [case("Imported"), case("Invoice 2", "technical")])
    all_of_it = [
        case("Invoice 0", "other"),
        case("Invoice 2", "technical"),
        case("Mine", "technical"),
        case("Imported"),
    ]
    assert [row["input"] for row in grid_rows(shown.run())] == [one.input for one in all_of_it]
    assert "not saved" in shown.text
    assert "not saved" not in shown.click("Save cases").text
    assert {one.key: one for one in triage.working} == {one.key: one for one in all_of_it}


def test_typed_cases_follow_a_renamed_field_and_can_be_discarded(screen, owner):
    triage = Triage.create(owner)
    shown = type_in_grid(screen(owner, "prompts", tab="Cases"), {0: {"input": "Mine", "category": "other"}})
    [field] = triage.settings.output.items()
    suites.save_field(owner, triage.id, field, ("kind", field[1]))
    assert grid_rows(shown.run()) == [{"input": "Mine", "kind": "other"}]
    next(button for button in shown.click("Discard changes").app.button if button.label == "Discard changes").click()
    assert grid_rows(shown.click("Discard them")) == [{"input": "", "kind": ""}]


@pytest.mark.parametrize(("choice", "kept"), [("Keep mine", "other"), ("Keep theirs", "technical")])
def test_two_edits_of_one_case_are_settled_by_a_choice_and_other_typing_stays(screen, owner, choice, kept):
    triage = Triage.create(owner, [case("Invoice")])
    shown = screen(owner, "prompts", tab="Cases")
    type_in_grid(shown, {0: {"category": "other"}}, [{"input": "Mine", "category": "billing"}])
    suites.save_cases(owner, triage.id, [case("Invoice", "technical")])
    assert "Save cases" not in shown.click("Save cases").buttons
    shown.click(choice).click("Save cases")
    assert triage.working == [case("Invoice", kept), case("Mine")]


@pytest.mark.parametrize(("choice", "newest"), [("Keep mine", "Mine."), ("Keep theirs", "Theirs.")])
def test_a_colleagues_new_version_leaves_what_i_typed_until_i_choose(screen, owner, choice, newest):
    triage = Triage.create(owner)
    shown = screen(owner, "prompts", tab="Prompt").fill("Prompt", "Mine.")
    suites.add_version(owner, triage.id, "Theirs.")
    assert shown.click("Save as a new version").app.text_area[0].value == "Mine."
    assert ("saved v2" in shown.text, list(triage.settings.versions)) == (True, ["v1", "v2"])
    assert shown.click(choice).app.text_area[0].value == newest == list(triage.settings.versions.values())[-1]


def test_what_i_typed_outlasts_the_removal_of_the_version_that_i_began_from(screen, owner):
    triage = Triage.create(owner, versions={"v1": "Sort.", "v2": "Sort it."})
    shown = screen(owner, "prompts", tab="Prompt").fill("Prompt", "Mine.")
    suites.remove_version(owner, triage.id, "v2")
    shown.click("Save as a new version")
    assert triage.settings.versions == {"v1": "Sort.", "v3": "Mine."}


@pytest.fixture
def with_summary(owner, connected):
    connected.on["Answer"] = lambda _: {"category": "billing", "summary": "An invoice."}
    output = {"category": {"type": "choice", "choices": ["billing", "other"]}, "summary": {"type": "text"}}
    known = case("Crash", expected={"category": "other", "summary": "A fault"}, must_say="fault", must_not_say="bill")
    return lambda **marks: (Triage.create(owner, [known.but(**marks)], output=output), known.but(holdout=False))


def test_trying_a_known_message_updates_its_case_and_keeps_its_other_checks(screen, owner, with_summary):
    triage, known = with_summary()
    shown = screen(owner, "prompts", tab="Try a message").fill("Message", "Crash").click("Try it")
    assert (picker(shown, "category").value, shown.app.text_input[0].value) == ("other", "A fault")
    shown.fill("category", "billing").click("Update the case")
    assert triage.working == [known.but(expected={"category": "billing", "summary": "A fault"})]


def test_trying_a_held_out_message_shows_none_of_its_answers_and_loses_none(screen, owner, with_summary):
    triage, known = with_summary(holdout=True)
    shown = screen(owner, "prompts", tab="Try a message").fill("Message", "Crash").click("Try it")
    assert (picker(shown, "category").value, shown.app.text_input[0].value) == ("", "")
    shown.click("Update the case")
    assert triage.working == [known]


def test_a_case_that_a_colleague_added_meanwhile_is_not_replaced(screen, owner, connected):
    triage = Triage.create(owner)
    shown = screen(owner, "prompts", tab="Try a message").fill("Message", "Crash").click("Try it")
    suites.save_cases(owner, triage.id, [case("Crash", "other")])
    assert "Someone else" in shown.click("Add as a case").text
    assert triage.working == [case("Crash", "other")]


@pytest.mark.parametrize("held_out", [False, True])
def test_validate_is_offered_only_with_held_out_cases(screen, owner, connected, held_out):
    Triage.create(owner, [case("Invoice"), case("Refund").but(holdout=held_out)])
    shown = screen(owner, "prompts")
    assert ("Validate v1" in shown.buttons, "set a held-out share" in shown.text) == (held_out, not held_out)
