import json

import pytest

from core.handoff.review import agreement
from core.records.handoff import HandoffSettings
from core.workspace import calibration, triggers
from tests.fakes.provider import in_turn
from tests.support import write_folder

PERSON = "Get me a human"


def test_tests_show_each_way_of_being_mistimed(bot):
    cases = {
        "right": (["Returns?", PERSON], "requested", None),
        "missed": (["Returns?"], "any", None),
        "needless": ([PERSON], "none", None),
        "early": ([PERSON, "Returns?"], "any", None),
        "late": (["Returns?", PERSON], "any", 1),
        "other_trigger": (["Returns?", PERSON], "dissatisfaction", None),
    }
    fields = ("script", "expect_handoff", "handoff_by_turn")
    bot.add_tests(*({"name": name, **dict(zip(fields, case, strict=True))} for name, case in cases.items()))
    bot.run()
    timed = {test.result.test_name: test.timing for test in calibration.from_tests(bot.actor, bot.id)}
    assert timed == {name: name for name in cases}


def test_the_rate_is_counted_by_day_and_trigger(bot, upload):
    upload(
        {"said": [PERSON], "time": "2026-03-01T23:30:00-02:00"},
        {"said": ["Hi"], "time": "2026-03-02"},
        {"said": ["Hi"], "time": "2026-03-01", "handoff": True},
    )
    counts = [(count.day.day, count.trigger, count.chats) for count in calibration.rate(bot.actor, bot.id).counts]
    assert sorted(counts) == [(1, "unknown", 1), (2, "none", 1), (2, "requested", 1)]


def test_the_team_corrects_the_judge_and_agreement_is_counted(connected, bot, upload):
    late, missed, needless = upload({"said": ["A", PERSON]}, {"said": ["B"]}, {"said": ["C"], "handoff": True}).ids
    connected.on["HandoffReview"] = {"reason": "Stuck.", "needed_at_turn": 1}
    assert calibration.have_judge_review(bot.actor, bot.id).chats == 3
    for chat_id, turn in ((late, 1), (needless, None)):
        calibration.give_opinion(bot.actor, chat_id, turn)
    reviewed = calibration.from_review(bot.actor, bot.id)
    assert {chat.id: timing for chat, timing in reviewed} == {late: "late", missed: "missed", needless: "needless"}
    on_need, on_turn = agreement(chat for chat, _ in reviewed)
    assert (on_need.agreed, on_need.compared, on_turn) == (1, 2, 1)
    assert calibration.next_to_review(bot.actor, bot.id) == missed


def test_a_judge_that_names_no_real_turn_gives_no_opinion(connected, bot, upload):
    upload({"said": ["A"]})
    connected.on["HandoffReview"] = {"reason": "Stuck.", "needed_at_turn": 4}
    assert "turn 4" in calibration.have_judge_review(bot.actor, bot.id).errors[0]
    assert calibration.from_review(bot.actor, bot.id) == []


def test_a_sample_holds_the_rare_handoffs(connected, bot, upload):
    upload(*({"said": [f"Question {n}"]} for n in range(60)), *({"said": [PERSON]} for _ in range(4)))
    calibration.have_judge_review(bot.actor, bot.id)
    reviewed = [chat for chat, _ in calibration.from_review(bot.actor, bot.id)]
    assert (len(reviewed), sum(chat.handoff is not None for chat in reviewed)) == (20, 4)


def test_a_preview_lists_what_would_change_and_saves_nothing(bot, upload):
    upload({"said": ["Sizes?", "That's wrong"]}, {"said": [PERSON]})
    bot.add_tests({"name": "Callback", "script": "Ring me", "expect_handoff": "none"})
    bot.run()
    preview = triggers.preview(bot.actor, bot.id, HandoffSettings(request_phrases="ring me"))
    changes = [(c.title, c.before and c.before.trigger, c.after and c.after.trigger) for c in preview.changed]
    assert changes == [("Sizes?", "dissatisfaction", None), ("Callback", None, "requested")]
    assert (preview.replayed, bot.agent.version) == (3, 1)


def test_a_models_noise_is_no_change_in_a_preview(connected, bot, upload):
    upload({"said": ["Sizes?", "Bravo."], "handoff": False})
    connected.on["Screening"] = in_turn(lambda call: call.filled(dissatisfied=True), None)
    edited = HandoffSettings(dissatisfaction=True, request_phrases="ring me")
    assert triggers.preview(bot.actor, bot.id, edited).changed == ()


@pytest.fixture
def labelled(tmp_path):
    file = tmp_path / "messages.csv"
    file.write_text(f"Text;Expected\n{PERSON};requested\nRing me;requested\nC'est faux;dissatisfaction\nHi;none")
    return file


def test_measuring_a_folder_stores_nothing(cli, tmp_path, labelled):
    folder = write_folder(tmp_path / "shop", [], kind="faq", handoff={"dissatisfaction": True})
    measured = cli("measure", "handoff", folder, labelled, "--json")
    assert measured.status == 0
    assert (measured.json["recall"], measured.json["needless_rate"]) == ({"requested": 0.5, "dissatisfaction": 1}, 0)
    assert "no agent called" in cli("history", "shop").err


def test_measuring_an_agent_names_its_mistakes(cli, labelled):
    printed = cli("measure", "handoff", "sample-faq", labelled).out
    assert "Caught as requested: 50%, 1 of 2" in printed and '"Ring me": expected requested' in printed


def test_measuring_refuses_what_it_cannot_do(cli, labelled):
    assert "needs a model" in cli("measure", "handoff", "sample-shop", labelled).err
    labelled.write_text("text,expected\nHi,angry")
    refused = cli("measure", "handoff", "sample-faq", labelled)
    assert (refused.status, "Row 2" in refused.err) == (2, True)


def test_measuring_uses_the_commands_model(connected, cli, labelled, monkeypatch):
    monkeypatch.setenv("REHEARSAL_HANDOFF_MODEL", "small")
    connected.on["Screening"] = lambda call: call.filled(
        asks_for_person=json.loads(call.last)["latest_message"] == "Ring me"
    )
    measured = cli("measure", "handoff", "sample-faq", labelled, "--json").json
    assert (measured["recall"]["requested"], measured["model"]) == (1, "small")
