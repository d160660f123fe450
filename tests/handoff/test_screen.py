import pytest

from core.workspace import calibration, handoffs

PERSON = "Get me a human"


@pytest.mark.parametrize("view", ["Inbox", "Customer notes", "Calibration", "Triggers"])
def test_a_viewer_reads_every_tab_and_can_change_nothing(screen, bot, upload, as_role, view):
    handoffs.resolve(bot.actor, upload({"said": [PERSON], "customer_id": "u-7"}).ids[0], "Called back.")
    shown = screen(as_role("viewer"), "handoffs", agent=bot.id, view=view)
    expected = {"Inbox": "Nobody", "Customer notes": "Called back.", "Calibration": "100%", "Triggers": "Out of scope"}
    assert expected[view] in shown.text
    assert [button.label for button in shown.app.main.button] == []


def test_a_handoff_is_read_resolved_and_edited(screen, bot, upload):
    [chat_id] = upload({"said": ["I was charged twice", PERSON], "customer_id": "u-7"}).ids
    shown = screen(bot.actor, "handoffs", agent=bot.id, chat=chat_id)
    assert "Urgent" in shown.text and "simple rules, not a model" in shown.text
    assert "This is required" in shown.click("Mark as resolved").text
    shown.fill("Note", "Refunded.").click("Mark as resolved").fill("Note", "Refunded €20.").click("Save note")
    assert handoffs.note_for(bot.actor, bot.id, "u-7") == "Refunded €20."


def test_a_person_confirms_the_judge(connected, screen, bot, upload):
    [chat_id] = upload({"said": [PERSON]}).ids
    connected.on["HandoffReview"] = {"reason": "Asked for one.", "needed_at_turn": 1}
    screen(bot.actor, "handoffs", agent=bot.id, view="Calibration").click("Have the judge review a sample")
    screen(bot.actor, "handoffs", agent=bot.id, chat=chat_id).click("Confirm")
    assert calibration.next_to_review(bot.actor, bot.id) is None
    assert "1 of 1 chat" in screen(bot.actor, "handoffs", agent=bot.id, view="Calibration").text


def test_triggers_are_previewed_then_saved(screen, bot, upload):
    upload({"said": ["Ring me"]}, {"said": ["Hi"]})
    form = screen(bot.actor, "handoffs", agent=bot.id, view="Triggers")
    form.fill("More ways to ask for a person", "ring me").click("Preview on saved chats")
    assert ("1 of 2 chats would change" in form.text, bot.agent.version) == (True, 1)
    form.click("Save")
    assert (bot.agent.settings.handoff.request_phrases, bot.agent.settings.handoff.dissatisfaction) == (
        ("ring me",),
        True,
    )


def test_a_trigger_switched_on_but_left_empty_is_not_saved_as_off(screen, bot):
    form = screen(bot.actor, "handoffs", agent=bot.id, view="Triggers")
    next(box for box in form.app.checkbox if "High stakes" in box.label).set_value(True)
    assert "Fill this in" in form.run().click("Save").text


def test_no_rate_is_given_while_chats_are_unchecked(screen, bot, upload):
    bot.set(handoff={"high_stakes": ["legal action"]})
    upload(*({"said": [PERSON if number < 3 else f"Question {number}"]} for number in range(100)))
    shown = screen(bot.actor, "handoffs", agent=bot.id, view="Calibration")
    assert "%" not in "".join(each.value for each in shown.app.markdown) and not shown.app.get("plotly_chart")
    assert "At least 3 of 100 real chats" in shown.text and "needs a model" in shown.text
    assert "Check them again" not in shown.buttons


def test_a_mistimed_test_links_to_its_result(screen, bot):
    bot.add_tests({"name": "Kept", "script": "Returns?", "expect_handoff": "any"})
    result = bot.run().tests[0].telling
    links = screen(bot.actor, "handoffs", agent=bot.id, view="Calibration").app.main.get("page_link")
    assert [(link.proto.page, link.proto.query_string) for link in links] == [
        ("result", f"agent={bot.id}&id={result.id}")
    ]


@pytest.mark.parametrize("view", ["Inbox", "Calibration"])
def test_the_screen_says_when_handoff_is_off(screen, bot, upload, view):
    upload({"said": ["Hi"]})
    assert "Handing off is switched off" not in screen(bot.actor, "handoffs", agent=bot.id, view=view).text
    bot.set(handoff=None)
    upload({"said": [PERSON]})
    shown = screen(bot.actor, "handoffs", agent=bot.id, view=view).text
    assert "Handing off is switched off" in shown and "0 waiting" in shown


def test_saving_triggers_says_that_stored_chats_are_as_they_were(screen, bot, upload):
    form = screen(bot.actor, "handoffs", agent=bot.id, view="Triggers")
    assert "Check real chats again" not in [button.label for button in form.app.button]
    upload({"said": ["Ring me"]}, {"said": ["Hi"], "handoff": False})
    assert "Check real chats again" not in form.fill("More ways to ask for a person", "ring me").run().buttons
    form.click("Save")
    assert "not been applied to the 1 real chat" in form.app.warning[0].value
    assert "no model call" in " ".join(each.value for each in form.click("Check real chats again").app.markdown)
