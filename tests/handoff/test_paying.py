"""Buttons that call a model say what they may cost, and pay once."""

import pytest

from core.api import dispatch
from core.records.handoff import HandoffSettings
from core.workspace import calibration, handoffs, real_chats, triggers
from tests.fakes.provider import failure
from tests.pressing import twice_at_once

PERSON = "Get me a human"


@pytest.fixture
def partly_checked(connected, bot, upload):
    """Three chats, of which the model failed on one."""
    bot.set(handoff={"high_stakes": ["legal action"]})
    connected.on["Screening"] = lambda call: failure(400)(call) if "sue" in call.last else None
    ids = upload({"said": ["I will sue"]}, {"said": ["Sizes?"]}, {"said": [PERSON]}).ids
    connected.on["Screening"] = lambda call: call.filled(high_stakes=True)
    connected.calls.clear()
    return ids


@pytest.mark.parametrize("view", ["Inbox", "Calibration"])
def test_the_unchecked_chats_are_offered_with_their_cost(screen, partly_checked, bot, as_role, view):
    shown = screen(bot.actor, "handoffs", agent=bot.id, view=view)
    assert "1 chat could not be fully checked" in shown.text
    assert "up to 3 model calls" in " ".join(each.value for each in shown.click("Check it again").app.markdown)
    assert "Check it again" not in screen(as_role("viewer"), "handoffs", agent=bot.id, view=view).buttons


def test_only_the_unchecked_chats_are_paid_for_again(partly_checked, connected, bot):
    twice_at_once(connected, lambda: real_chats.check_again(bot.actor, bot.id))
    assert [call.kind for call in connected.calls] == ["Screening", "HandoffSummary"]
    assert (handoffs.count(bot.actor, bot.id), real_chats.unchecked(bot.actor, bot.id)) == (2, None)


def test_a_chat_deleted_while_it_is_checked_stays_deleted(partly_checked, connected, bot):
    connected.on["HandoffSummary"] = lambda call: handoffs.delete_chat(bot.actor, partly_checked[0])
    real_chats.check_again(bot.actor, bot.id)
    assert handoffs.count(bot.actor, bot.id) == 1


def test_a_sample_asked_for_twice_is_paid_for_once(connected, screen, bot, upload):
    upload({"said": ["A"]}, {"said": ["B"]})
    assert "up to 2 model calls" in screen(bot.actor, "handoffs", agent=bot.id, view="Calibration").text
    answers = twice_at_once(connected, lambda: calibration.have_judge_review(bot.actor, bot.id))
    assert (len(connected.calls), [answer.chats for answer in answers]) == (2, [2, 2])


def test_an_upload_sent_twice_is_paid_for_once(connected, upload):
    twice_at_once(connected, lambda: upload({"id": "1", "said": ["Sizes?", "Bravo."]}))
    assert len(connected.calls) == 1


def test_a_preview_makes_no_more_calls_than_it_said(connected, bot, upload):
    upload({"said": ["Sizes?", "Bravo."], "handoff": False})
    edited = HandoffSettings(high_stakes="legal action")
    twice_at_once(connected, lambda: triggers.preview(bot.actor, bot.id, edited))
    assert len(connected.calls) == triggers.calls_to_preview(bot.actor, bot.id, edited) == 5


def test_a_preview_says_its_cost_and_stays_on_screen(connected, screen, bot, upload):
    upload({"said": ["Sizes?", "Bravo."], "handoff": False})
    form = screen(bot.actor, "handoffs", agent=bot.id, view="Triggers")
    assert "up to 1 model call" in form.text
    assert "0 of 1 chat would change" in form.click("Preview on saved chats").run().text
    form.fill("More ways to ask for a person", "ring me").run()
    assert "0 of 1 chat would change" in form.text and "changed since this preview" in form.text
    assert "would change" not in form.click("Save").text


def test_checking_every_chat_again_makes_no_more_calls_than_it_said(partly_checked, connected, bot):
    assert real_chats.calls_to_check_again(bot.actor, bot.id, every=True) == 9
    twice_at_once(connected, lambda: real_chats.check_again(bot.actor, bot.id, every=True))
    assert (len(connected.calls), handoffs.count(bot.actor, bot.id)) == (5, 3)


def test_a_handoff_reported_during_the_check_is_not_overwritten(connected, bot):
    def post(**more):
        chat = {"id": "c1", "messages": [{"role": "user", "content": PERSON}], **more}
        dispatch(bot.actor, "POST", "/handoffs/shop/chats", chat)

    post()
    connected.on["HandoffSummary"] = lambda call: post(handoff=False)
    real_chats.check_again(bot.actor, bot.id, every=True)
    assert handoffs.count(bot.actor, bot.id) == 0
