import pytest

from core.workspace import suites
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
