import json
import re

import pytest

from core.workspace import agents, schedules
from tests.fakes.provider import failure, in_turn
from tests.history import Past, faq_bot

VIEWS = ["Pass rate", "Test by test", "Flaky and failing", "Speed and cost", "Compare runs"]


def view(shown, name):
    shown.app.session_state["view"] = name
    return shown.run()


def traces(shown):
    return json.loads(shown.app.get("plotly_chart")[0].proto.spec)["data"]


@pytest.fixture
def past(shop, connected, monkeypatch):
    return Past.create(shop, connected, monkeypatch)


def test_every_view_draws_with_no_run_with_only_errors_and_with_history(screen, as_role, past):
    viewer = as_role("viewer")
    assert "No runs yet" in screen(viewer, "history").text
    for run in ({"erring": "abcd"}, {"failing": "a"}, {"failing": "b", "repeat": 2}):
        past.run(**run)
        shown = screen(viewer, "history")
        for name in VIEWS:
            assert not any("went wrong" in error.value for error in view(shown, name).app.error)
    assert "1 test did worse and 1 test did better" in shown.text
    assert "Schedule" not in shown.buttons


def test_the_line_has_gaps_and_leaves_incomplete_runs_out(screen, owner, past):
    past.run(5, failing="a")
    past.run(2)
    past.run(1, failing="ab")
    past.run(0, erring="a")
    shown = screen(owner, "history")
    _, line, *marks = traces(shown)
    assert line["y"] == [0.75, None, 1, 0.5, None]
    assert [mark["y"] for mark in marks if mark.get("name") == "Incomplete"] == [[1]]
    assert not shown.app.success


def test_compared_runs_say_how_many_passed_and_call_a_mixed_result_flaky(screen, owner, past, connected):
    past.run(failing="abcd", repeat=3)
    connected.on["agent"] = in_turn(*["That is right."] * 10, "That is wrong.", failure(400))
    past.run(repeat=3, concurrency=1)
    shown = view(screen(owner, "history"), "Compare runs").text
    assert "Fail] passed 0 of 3" in shown
    assert "Flaky] passed" in shown
    assert re.search(r"passed \d of 2, 1 error", shown)


def test_the_headline_blames_the_period_when_it_hides_the_complete_runs(screen, owner, past):
    past.run(200)
    past.run(100)
    shown = screen(owner, "history")
    assert "Too early to say: no complete run of all tests fits these filters." in shown.text
    past.run()
    assert "two complete runs of all tests, and only one fits these filters." in shown.run().text


def test_like_for_like_says_when_it_cannot_be_applied(screen, owner, past):
    past.run()
    shown = screen(owner, "history")
    shown.app.toggle[0].set_value(True)
    assert "Like for like needs two runs to compare" in shown.run().text


def test_the_chosen_tags_outlast_a_colleagues_new_one(screen, owner, past):
    past.edit("a", tags=("returns",))
    past.run()
    shown = screen(owner, "history")
    shown.app.multiselect[0].set_value(["returns"]).run()
    past.edit("b", tags=("delivery",))
    assert shown.run().app.multiselect[0].value == ["returns"]


def test_the_last_ten_runs_are_listed(screen, owner, shop):
    agent = faq_bot(shop)
    for _ in range(11):
        agent.run()
    assert screen(owner, "history").text.count("Run all · version 1") == 10


def test_a_tests_name_stays_text_in_the_grid(screen, owner, past):
    past.edit("a", name='<a href="x">a</a>')
    past.run()
    assert traces(view(screen(owner, "history"), "Test by test"))[0]["hovertext"][0].startswith("&lt;a href")


def test_an_editor_switches_a_weekly_run_on_and_off(screen, as_role, shop):
    agent, editor = faq_bot(shop), as_role("editor")
    shown = screen(editor, "history").click("Schedule")
    shown.fill("How often", "Every Friday").fill("Time zone", "Europe/Paris")
    press_in_dialog(shown, "Schedule", "Switch on")
    assert "Runs by itself every Friday at 06:00 (Europe/Paris)" in shown.text
    press_in_dialog(shown.click("Schedule"), "Schedule", "Switch off")
    assert schedules.get(editor, agent.id) is None


def press_in_dialog(shown, opener, label):
    """AppTest draws the whole screen again, so the dialog must be opened again too."""
    next(button for button in shown.app.button if button.label == opener).click()
    return shown.click(label)


def test_versions_show_who_changed_which_words_between_any_two(screen, as_role, shop):
    agent = faq_bot(shop)
    agent.write("Returns", "You can return it within 14 days.")
    agent.write("Gift cards", "They <b>never</b> expire.")
    shown = screen(as_role("viewer"), "versions")
    assert "Version 2: Returns" in shown.text
    assert "Owner · " in shown.text
    assert ("&lt;b&gt;never" in shown.text, "<del>" in shown.text) == (True, False)
    assert "<del>30</del><ins>14</ins>" in shown.fill("Compare with", 1).run().text
    assert "Restore" not in shown.click("Version 2: Returns").buttons


def test_restoring_asks_first_and_makes_a_new_version(screen, owner, shop):
    agent = faq_bot(shop)
    agent.write("Gift cards", "They never expire.")
    shown = screen(owner, "versions", version="1").click("Restore")
    assert any("That deletes 1 article added since" in said.value for said in shown.app.markdown)
    assert agent.agent.version == 2
    assert "Version 3: Restored version 1" in press_in_dialog(shown, "Restore", "Restore this version").text
    assert agents.spec(owner, agent.id) == agents.spec(owner, agent.id, 1)


def test_a_change_inside_an_outside_bot_is_noted_as_a_version(screen, owner, shop):
    agent = shop(kind="http", endpoint={"url": "http://bot.example/", "body": {"text": "{message}"}})
    shown = screen(owner, "versions", version="no such").click("Save as a version")
    assert ("Say what changed first." in shown.text, agent.agent.version) == (True, 1)
    shown.app.text_input[0].set_value("New returns policy")
    assert "Version 2: New returns policy" in shown.click("Save as a version").text
