"""Two people on the Handoffs screen at once."""

import pytest

from core.records.errors import Conflict
from core.workspace import calibration, handoffs

PERSON = "Get me a human"
PHRASES = "More ways to ask for a person"


@pytest.fixture
def chat_id(upload):
    return upload({"said": [PERSON], "customer_id": "u-7"}).ids[0]


@pytest.fixture
def chat(screen, bot, chat_id):
    return screen(bot.actor, "handoffs", agent=bot.id, chat=chat_id)


@pytest.fixture
def form(screen, bot):
    return screen(bot.actor, "handoffs", agent=bot.id, view="Triggers")


def typed(shown, label):
    return next(area.value for area in shown.app.text_area if area.label == label)


@pytest.mark.parametrize(("choice", "kept"), [("Keep mine", "Mine."), ("Keep theirs", "Hers.")])
def test_a_colleagues_note_is_replaced_only_by_choice(chat, bot, chat_id, as_role, choice, kept):
    chat.fill("Note", "Mine.").run()
    handoffs.resolve(as_role("editor"), chat_id, "Hers.")
    chat.run().click("Save note").run()
    assert handoffs.note_for(bot.actor, bot.id, "u-7") == "Hers." and "Save note" not in chat.buttons
    chat.click(choice)
    assert handoffs.note_for(bot.actor, bot.id, "u-7") == typed(chat, "Note") == kept and "Save note" in chat.buttons


def test_a_conflict_shows_though_the_colleagues_note_renamed_the_button(chat, chat_id, as_role):
    handoffs.resolve(as_role("editor"), chat_id, "Hers.")
    assert "Keep mine" in chat.fill("Note", "Mine.").click("Mark as resolved").buttons


def test_keeping_mine_does_not_replace_a_note_that_was_never_shown(chat, bot, chat_id, as_role):
    handoffs.resolve(as_role("editor"), chat_id, "Hers.")
    chat.fill("Note", "Mine.").click("Mark as resolved")
    handoffs.resolve(as_role("editor"), chat_id, "Hers again.", handoffs.chat(bot.actor, chat_id)[1])
    assert "Keep mine" in chat.click("Keep mine").buttons
    assert handoffs.note_for(bot.actor, bot.id, "u-7") == "Hers again."


def test_an_erased_note_does_not_come_back_unasked(chat, bot):
    chat.fill("Note", "First.").click("Mark as resolved")
    handoffs.erase_notes(bot.actor, bot.id, "u-7")
    chat.fill("Note", "First, edited.").click("Save note").click("Leave it deleted")
    assert handoffs.note_for(bot.actor, bot.id, "u-7") == typed(chat, "Note") == ""


def test_a_colleagues_opinion_is_replaced_only_by_choice(chat, bot, chat_id, as_role):
    chat.fill("Your answer", 0).run()
    calibration.give_opinion(as_role("editor"), chat_id, 1)
    with pytest.raises(Conflict, match="Editor"):
        calibration.give_opinion(bot.actor, chat_id, None)
    chat.click("Save answer")
    assert handoffs.chat(bot.actor, chat_id)[0].team_opinion.needed_at == 1
    chat.click("Keep mine")
    assert handoffs.chat(bot.actor, chat_id)[0].team_opinion.needed_at is None


def test_an_untouched_form_follows_a_colleagues_triggers(form, bot):
    bot.set(handoff={"request_phrases": "hers"})
    form.click("Save").click("Save")
    assert bot.agent.settings.handoff.request_phrases == ("hers",) and typed(form, PHRASES) == "hers"


@pytest.mark.parametrize(("choice", "kept"), [("Keep mine", "mine"), ("Keep theirs", "hers")])
def test_a_conflict_over_triggers_stays_until_it_is_settled(form, bot, choice, kept):
    bot.set(handoff={"request_phrases": "hers"}, instructions="Hers too.")
    form.fill(PHRASES, "mine").click("Save").run()
    assert "Save" not in form.buttons and f"{PHRASES}: " in form.text
    form.click(choice)
    assert bot.agent.settings.handoff.request_phrases == (kept,) and typed(form, PHRASES) == kept
    form.fill(PHRASES, "later").click("Save")
    assert (bot.agent.settings.handoff.request_phrases, bot.agent.settings.instructions) == (("later",), "Hers too.")
