import asyncio
from datetime import time

from core.records.schedule import Schedule
from core.workspace import agents, jobs, schedules
from tests.fakes.recorder import Recorder
from tests.history import Past, faq_bot, outside_bot
from tests.support import asks


def test_with_nothing_to_show_it_says_what_to_do_next(screen, owner, shop):
    assert "No agents yet" in screen(owner, "overview").text
    agent = shop()
    assert "Add a test" in screen(owner, "overview").text
    agent.add_tests(asks("Hello", must_say="help"))
    shown = screen(owner, "overview")
    assert all(said in shown.text for said in ("Not run yet.", "need a model", "Connect a model"))
    assert "Run all" not in shown.buttons


def test_an_edit_shows_with_one_button_and_then_with_what_it_broke(screen, owner, as_role, shop):
    agent = faq_bot(shop)
    agent.run()
    assert "No changes since the last check" in screen(owner, "overview").text
    agent.write("Returns", "You can return it within 14 days.")
    viewed = screen(as_role("viewer"), "overview")
    assert "1 article changed since the last check." in viewed.text
    assert not {"Check changes", "New agent"} & set(viewed.buttons)
    shown = screen(owner, "overview")
    assert "uses at most 2 messages." in shown.text
    shown.click("Check changes")
    agent.finish(jobs.recent(owner, agent.id)[0])
    after = screen(owner, "overview").text
    for said in ("1 test broke because of the edit to Returns.", "50% passed, 1 of 2", "1 test did worse"):
        assert said in after


def test_an_incomplete_run_is_never_green(screen, owner, shop, connected, monkeypatch):
    Past.create(shop, connected, monkeypatch).run(erring="abc")
    shown = screen(owner, "overview")
    assert "Incomplete: 1 of 1 judged passed, 3 errors." in shown.text
    assert not shown.app.success


def test_a_new_default_model_and_new_tests_are_unchecked_too(screen, owner, shop, connected, monkeypatch):
    past = Past.create(shop, connected, monkeypatch)
    past.run()
    monkeypatch.setenv("OPENAI_MODEL", "other-model")
    past.add("e")
    shown = screen(owner, "overview")
    assert "The model is now other-model, but fake-model was tested. 1 test added, edited" in shown.text
    assert "Check changes" in shown.buttons


def test_an_outside_bot_is_never_said_to_be_unchanged(screen, owner, shop):
    with Recorder({"answer": "30 days"}) as server:
        agent = outside_bot(shop, server)
        agent.run()
    shown = screen(owner, "overview")
    assert ("Last checked" in shown.text, "No changes" in shown.text) == (True, False)
    assert "Check changes" in shown.buttons
    agents.note_change(owner, agent.id, "New returns policy")
    assert 'Not checked yet: "New returns policy". Last checked' in shown.run().text


def test_a_run_shows_while_it_goes_on_and_when_it_was_cancelled(screen, owner, shop, connected):
    connected.on["agent"] = lambda call: asyncio.sleep(60)
    run = shop([asks("Hello", must_say="help")]).start()
    shown = screen(owner, "overview")
    assert ("Running: 0 of 1 done." in shown.text, "Run all" in shown.buttons) == (True, False)
    jobs.cancel(owner, run.id)
    assert "A run was cancelled" in shown.run().text


def test_a_scheduled_run_that_could_not_start_says_why(screen, owner, shop, workspace):
    agent = shop(kind="faq")
    screen(owner, "overview")
    schedules.start_due(workspace, schedules.switch_on(owner, agent.id, Schedule(at=time(6), zone="UTC")).next_run)
    assert "There are no tests to run." in screen(owner, "overview").text
