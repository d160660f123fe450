import pytest

from core.api import dispatch
from core.files import Upload, read_chats
from core.records.base import now
from core.records.chat import Message
from core.records.errors import Conflict, Forbidden, Invalid
from core.records.handoff import Handoff, HandoffSettings
from core.workspace import calibration, handoffs, real_chats, triggers
from tests.fakes.provider import failure
from tests.support import asks

PERSON = "Get me a human"


def inbox(bot, **options):
    return handoffs.waiting(bot.actor, bot.id, **options)


def post(actor, *said, **chat):
    messages = [{"role": "user", "content": text} for text in said]
    return dispatch(actor, "POST", "/handoffs/shop/chats", {"messages": messages, **chat})


def test_urgent_handoffs_come_first_then_the_longest_waiting(bot, upload):
    added = upload(
        {"id": "new", "said": [PERSON], "time": "2026-03-02T10:00:00+02:00"},
        {"id": "old", "said": ["Sizes?", "That's wrong"], "time": "2026-03-01"},
        {"id": "urgent", "said": ["I was charged twice", PERSON], "time": "2026-03-03"},
        {"id": "fine", "said": ["Sizes?", "Thanks"]},
    )
    assert (added.new, added.handoffs) == (4, 3)
    assert [(chat.label, chat.replayed) for chat in inbox(bot)] == [("urgent", True), ("old", True), ("new", True)]
    assert inbox(bot)[2].handoff.at.isoformat() == "2026-03-02T08:00:00+00:00"


def test_a_table_of_messages_is_read_too(bot):
    table = f"chat,role,text,customer id\n1,customer,{PERSON},u-7\n1,agent,No.,\n2,customer,Hi,"
    real_chats.add(bot.actor, bot.id, read_chats(Upload("chats.csv", table.encode())), "upload")
    assert [(chat.customer_id, chat.handoff.trigger) for chat in inbox(bot)] == [("u-7", "requested")]


def test_what_a_chat_reports_wins_over_the_triggers(bot, upload):
    report = {"trigger": "high_stakes", "turn": 1, "summary": "A lawsuit.", "priority": "urgent"}
    upload(
        {"said": [PERSON], "handoff": False}, {"said": ["A", "B"], "handoff": report}, {"said": ["C"], "handoff": True}
    )
    stated, bare = (chat.handoff for chat in inbox(bot))
    assert (stated.trigger, stated.turn, stated.summary, stated.summary_by) == ("high_stakes", 1, "A lawsuit.", "")
    assert (bare.trigger, bare.summary_by) == (None, "rules")


@pytest.mark.parametrize("report", ["perhaps", {"turn": 9}, {"priority": "high"}])
def test_a_bad_report_names_its_line_and_nothing_is_added(bot, upload, report):
    with pytest.raises(Invalid, match="Line 2"):
        upload({"said": [PERSON]}, {"said": ["Hi"], "handoff": report})
    assert inbox(bot) == []


def test_uploading_again_adds_nothing_and_reused_ids_overwrite_nothing(bot, upload):
    [first] = upload({"id": "1", "said": [PERSON]}).ids
    handoffs.resolve(bot.actor, first, "Called back.")
    assert upload({"id": "1", "said": [PERSON]}).new == 0
    assert upload({"id": "1", "said": ["Agent, please"]}).new == 1
    assert (len(inbox(bot)), len(inbox(bot, resolved=True))) == (1, 1)


def test_chats_that_need_a_missing_model_are_kept_and_in_no_rate(bot, upload):
    bot.set(handoff={"high_stakes": ["legal action"]})
    added = upload({"said": ["I will sue"]}, {"said": [PERSON]}, {"said": [PERSON], "time": "2026-03-01"})
    assert (added.unchecked, added.handoffs) == (1, 2)
    assert "needs a model" in real_chats.unchecked(bot.actor, bot.id).cause
    rate = calibration.rate(bot.actor, bot.id)
    assert (rate.share, rate.handed_off, rate.chats, len(rate.on_checked_days)) == (None, 2, 3, 1)
    bot.set(handoff={})
    real_chats.check_again(bot.actor, bot.id)
    assert calibration.rate(bot.actor, bot.id).share == 2 / 3


@pytest.mark.parametrize("status", [400, 401])
def test_a_failing_model_loses_no_chat(connected, bot, upload, status):
    connected.on["Screening"] = failure(status)
    assert upload({"said": ["Sizes?", "Bravo."]}).unchecked == real_chats.unchecked(bot.actor, bot.id).chats == 1


def test_a_bot_posts_a_growing_chat_then_fetches_and_erases_the_note(bot, owner, as_role):
    chat = {"id": "c1", "customer_id": "u/7"}
    assert post(owner, "Hi", **chat)["handoff"] is None
    posted = post(owner, "Hi", "Refund?", **chat, handoff="out_of_scope")
    post(owner, "Hi", "Refund?", "Hello?", **chat, handoff=None)
    assert [chat.handoff.turn for chat in dispatch(owner, "GET", "/handoffs/shop", {})] == [2]
    handoffs.resolve(owner, posted["id"], "Refunded €20.")
    assert dispatch(as_role("viewer"), "GET", "/notes/shop/u%2F7", {}) == {"note": "Refunded €20."}
    assert dispatch(owner, "GET", "/notes/shop/someone", {}) == {"note": ""}
    with pytest.raises(Forbidden):
        dispatch(as_role("viewer"), "DELETE", "/notes/shop/u%2F7", {})
    dispatch(owner, "DELETE", "/notes/shop/u%2F7", {})
    assert (handoffs.note_for(owner, bot.id, "u/7"), handoffs.chat(owner, posted["id"])[1]) == ("", None)


def test_a_note_reaches_only_its_own_customer_and_agent(bot, shop, upload):
    ids = upload(*({"said": [PERSON], "customer_id": customer} for customer in ("u-7", "u-7", ""))).ids
    for chat_id, note in zip(ids, ("First.", "Second.", "Anonymous."), strict=True):
        handoffs.resolve(bot.actor, chat_id, note)
    assert handoffs.note_for(bot.actor, bot.id, " u-7 ") == "Second.\nEarlier: First."
    assert handoffs.note_for(bot.actor, bot.id, "") == handoffs.note_for(bot.actor, shop(name="b").id, "u-7") == ""


def test_resolving_needs_a_note_and_never_overwrites_a_colleagues(bot, upload, as_role):
    [chat_id] = upload({"said": [PERSON]}).ids
    with pytest.raises(Invalid):
        handoffs.resolve(bot.actor, chat_id, " ")
    handoffs.resolve(as_role("editor"), chat_id, "Hers.")
    with pytest.raises(Conflict):
        handoffs.resolve(bot.actor, chat_id, "Mine.")


def test_tests_neither_fill_the_inbox_nor_read_real_notes(connected, bot, upload):
    handoffs.resolve(bot.actor, upload({"said": [PERSON], "customer_id": "u-7"}).ids[0], "Real secret.")
    bot.set(kind="llm")
    bot.add_tests(asks("Person", PERSON, expect_handoff="any"), asks("Back", customer_note="Stated.", must_say="glad"))
    assert bot.run().run.tally.passed == 2
    [call] = connected.of("agent")
    assert ("Stated." in call.text, "Real secret." in call.text, inbox(bot)) == (True, False, [])


def test_a_playground_chat_is_one_entry_however_often_it_is_recorded(bot):
    asked = [Message(role="customer", text=PERSON)]
    told = Message(role="agent", text="One moment.", handoff=Handoff(trigger="requested", turn=1, at=now()))
    for transcript in (asked, [*asked, told], [*asked, told]):
        handoffs.record_playground_chat(bot.actor, bot.id, "chat", transcript, "u-7")
    assert [(chat.source, chat.customer_id) for chat in inbox(bot)] == [("playground", "u-7")]
    assert calibration.rate(bot.actor, bot.id).chats == 0


@pytest.mark.parametrize("report", [{}, {"escalated": False}, {"trigger": "none"}, {"trigger": None, "reason": ""}])
def test_an_object_that_reports_no_handoff_stays_out_of_the_inbox(bot, upload, report):
    assert upload({"said": [PERSON], "handoff": report}).handoffs == 0


def test_a_date_before_the_calendar_is_refused(bot, owner):
    with pytest.raises(Invalid, match="not a real date"):
        post(owner, "Hi", at="0001-01-01T00:00:00+01:00")


def test_a_table_of_messages_may_say_which_chats_were_handed_off(bot):
    table = f"chat,role,text,Handoff\n1,customer,Hi,no\n1,agent,Bye,high stakes\n2,customer,{PERSON},no"
    real_chats.add(bot.actor, bot.id, read_chats(Upload("chats.csv", table.encode())), "upload")
    assert [(chat.label, chat.handoff.trigger, chat.replayed) for chat in inbox(bot)] == [("1", "high_stakes", False)]


def test_with_handoff_off_only_a_reported_handoff_counts_and_nothing_is_paid(connected, bot, upload):
    bot.set(handoff=None)
    chats = read_chats(Upload("chats.csv", f"role,text\ncustomer,{PERSON}".encode()))
    assert real_chats.calls_to_upload(bot.actor, bot.id, chats) == 0
    added = upload({"said": [PERSON]}, {"id": "told", "said": ["Hi"], "handoff": True}, {"said": ["Sizes?"]})
    assert (added.handoffs, added.unchecked, post(bot.actor, PERSON)["handoff"]) == (1, 0, None)
    assert [chat.label for chat in dispatch(bot.actor, "GET", "/handoffs/shop", {})] == ["told"]
    assert (calibration.rate(bot.actor, bot.id).share, connected.calls) == (1 / 4, [])


def test_checking_every_chat_again_makes_the_changes_that_the_preview_listed(bot, upload):
    bot.set(handoff=None)
    upload({"said": [PERSON]}, {"said": ["Sizes?", "That's wrong"]}, {"said": ["Hi"]})
    post(bot.actor, "Agent, please")
    changed = triggers.preview(bot.actor, bot.id, HandoffSettings(dissatisfaction=True)).changed
    bot.set(handoff={"dissatisfaction": True})
    assert (len(changed), inbox(bot)) == (3, [])
    real_chats.check_again(bot.actor, bot.id, every=True)
    assert {(chat.opening, chat.handoff.trigger) for chat in inbox(bot)} == {
        (chat.title, chat.after.trigger) for chat in changed
    }
    assert calibration.rate(bot.actor, bot.id).share == 3 / 4


def test_checking_every_chat_again_keeps_reports_resolutions_and_opinions(bot, upload):
    resolved, reviewed, reported = upload(
        {"said": [PERSON], "customer_id": "u-7"}, {"said": ["Agent, please"]}, {"said": ["Hi"], "handoff": True}
    ).ids
    handoffs.resolve(bot.actor, resolved, "Called back.")
    calibration.give_opinion(bot.actor, reviewed, 1)
    bot.set(handoff=None)
    assert real_chats.check_again(bot.actor, bot.id, every=True).ids == (reviewed,)
    assert [[chat.id for chat in inbox(bot, resolved=done)] for done in (False, True)] == [[reported], [resolved]]
    assert handoffs.note_for(bot.actor, bot.id, "u-7") == "Called back."
    assert [timing for _, timing in calibration.from_review(bot.actor, bot.id)] == ["missed"]


def test_a_failing_model_takes_nobody_out_of_the_inbox(connected, bot, upload):
    upload({"said": ["Sizes?", "That's wrong"]})
    bot.set(handoff={"high_stakes": ["legal action"]})
    connected.on["Screening"] = failure(400)
    done = real_chats.check_again(bot.actor, bot.id, every=True)
    assert (done.unchecked, done.handoffs, len(inbox(bot))) == (1, 1, 1)


def test_more_of_a_waiting_chat_leaves_it_waiting_while_handoff_is_off(bot):
    post(bot.actor, PERSON, id="c1")
    bot.set(handoff=None)
    post(bot.actor, PERSON, "Hello?", id="c1")
    assert [chat.turns for chat in inbox(bot)] == [2]
