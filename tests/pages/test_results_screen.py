from urllib.parse import parse_qsl

import pytest

from core.records.article import Article
from core.records.limits import Limits
from core.records.review import Opinion
from core.workspace import agents, follow_ups, limits, reviews, tests
from tests.fakes.provider import failure, in_turn
from tests.fakes.recorder import Recorder
from tests.history import Past, faq_bot, outside_bot
from tests.support import asks


def links(shown, label):
    """The query of each link whose label starts so."""
    found = [link.proto for link in shown.app.main.get("page_link")]
    return [dict(parse_qsl(link.query_string)) for link in found if link.label.startswith(label)]


def test_before_and_now_show_a_persons_verdict(screen, owner, shop, connected):
    connected.on["agent"] = in_turn("A month", "No idea")
    agent = shop([asks("Returns", must_say="30 days")])
    reviews.give(owner, agent.run().tests[0].telling.id, Opinion(verdict="pass"))
    shown = screen(owner, "result", id=agent.run().tests[0].telling.id).text
    assert "**Before** :green-badge" in shown
    assert "**Now** :red-badge" in shown


def test_a_repeat_that_passed_as_before_is_not_said_to_differ(screen, owner, shop, connected):
    connected.on["agent"] = in_turn("30 days", "30 days", "No")
    agent = shop([asks("Returns", must_say="30 days")])
    agent.run()
    agent.set(instructions="Be brief.")
    shown = {each.verdict: screen(owner, "result", id=each.id).text for each in agent.run(repeat=2).tests[0].repeats}
    assert "verdict differs" not in shown["pass"]
    assert "**Before**" in shown["fail"]


def test_next_and_previous_follow_the_list(screen, owner, shop, connected, monkeypatch):
    past = Past.create(shop, connected, monkeypatch, "abc")
    b, c, a = (test.telling.id for test in past.shop.finish(past.run(failing="bc")).tests)
    for here, expected in {b: ([], [c]), c: ([b], [a]), a: ([c], [])}.items():
        shown = screen(owner, "result", id=here)
        assert tuple([link["id"] for link in links(shown, way)] for way in ("Previous", "Next")) == expected


@pytest.mark.parametrize("name", ["results", "playground", "knowledge"])
def test_no_other_agent_takes_a_deleted_ones_place(screen, owner, shop, name):
    other, agent = faq_bot(shop, name="other"), faq_bot(shop)
    other.run()
    shown = screen(owner, name, agent=agent.id)
    agents.delete(owner, agent.id)
    if name == "results":
        shown.click("Run all")
    assert "This agent is no longer here" in shown.run().text
    assert "passed" not in shown.text
    assert limits.messages_this_month(owner) == {other.id: 2}


def test_a_deleted_agents_run_still_opens(screen, owner, shop):
    run = (agent := faq_bot(shop)).run().run
    agents.delete(owner, agent.id)
    assert "All 2 tests passed." in screen(owner, "results", agent=agent.id, run=run.id).text
    assert "no longer here" in screen(owner, "results", agent=agent.id, run="cleared").text


def test_a_note_and_repeats_stay_with_their_agent(screen, owner, shop):
    with Recorder({"answer": "30 days"}) as server:
        (first := outside_bot(shop, server)).run()
        first.set(name="first")
        (second := outside_bot(shop, server)).run()
    shown = screen(owner, "results", agent=first.id).fill("What changed?", "Prices").fill("Repeats", 5).run()
    shown.app.query_params["agent"] = second.id
    main = shown.run().app.main
    assert (main.text_input[0].value, main.selectbox[0].value) == ("", 1)


def test_a_link_to_something_cleared_leads_to_the_latest_run(screen, owner, shop):
    limits.save(owner, Limits(runs_kept=1))
    cleared = (agent := faq_bot(shop)).run()
    agent.run()
    shown = screen(owner, "results", agent=agent.id, run=cleared.run.id).text
    assert "That run is no longer here" in shown
    assert "All 2 tests passed." in shown
    shown = screen(owner, "result", agent=agent.id, id=cleared.tests[0].telling.id)
    assert links(shown, "See the latest") == [{"agent": agent.id}]


@pytest.mark.parametrize("since", ["run", "edit", "test"])
def test_an_outdated_run_offers_nothing_that_would_be_refused(screen, owner, shop, connected, monkeypatch, since):
    past = Past.create(shop, connected, monkeypatch)
    past.run()
    shown = screen(owner, "results", agent=past.shop.id, run=past.run(erring="a", failing="b").id)
    assert {"Re-run errors", "Confirm 1 changed result"} <= set(shown.buttons)
    {"run": past.run, "edit": lambda: past.shop.set(instructions="Be brief."), "test": lambda: past.add("e")}[since]()
    assert "Re-run errors" not in shown.run().buttons
    assert ("Confirm 1 changed result" in shown.buttons) == (since == "run")


@pytest.mark.parametrize("name", ["knowledge", "results"])
def test_with_every_test_deleted_the_next_step_is_a_test(screen, owner, shop, connected, name):
    (agent := faq_bot(shop)).run()
    for saved in tests.every(owner, agent.id):
        tests.delete(owner, agent.id, saved)
    agent.write("Returns", "Within 14 days.")
    shown = screen(owner, name, agent=agent.id)
    assert ("need a model" in shown.text, "Check changes" in shown.buttons) == (False, False)
    assert links(shown, "Add a test") == [{"agent": agent.id}]


def test_of_two_articles_with_one_title_the_right_one_opens(screen, owner, shop):
    agent = faq_bot(shop)
    twins = [Article(id=key, title="Gifts", body=body) for key, body in (("1", "Wrapped."), ("2", "Kept 30 days."))]
    agents.update_articles(owner, agent.id, twins)
    agent.run()
    agent.write("Returns", "You can return it within 14 days.")
    agent.run(changed=True)
    [query] = links(screen(owner, "results", agent=agent.id), "Gifts")
    assert screen(owner, "knowledge", **query).app.text_area[0].value == "Kept 30 days."


def test_confirming_says_the_most_that_it_may_use(screen, owner, shop, connected, monkeypatch):
    past = Past.create(shop, connected, monkeypatch)
    past.run()
    past.shop.set(instructions="Be brief.")
    assert "at most 56 more messages" in screen(owner, "results", agent=past.shop.id).text
    run = past.run(failing="ab")
    shown = screen(owner, "results", agent=past.shop.id)
    assert "at most 28 messages" in shown.text
    assert "flip" not in shown.text
    past.erring = "ab"
    assert (
        sum(len(test.confirmations) for test in past.shop.finish(follow_ups.confirm_flips(owner, run.id)).tests) <= 28
    )


@pytest.fixture
def broken(shop):
    agent = shop([asks("Window", "return", must_say="30 days")], {"Returns": "Return it within 30 days."}, kind="faq")
    agent.run()
    agent.write("Returns", "Return it within 14 days.")
    return agent, agent.run(changed=True)


@pytest.mark.parametrize(
    ("fix", "said"),
    [
        (lambda agent: agent.write("Returns", "Return it within 30 days."), "Returns has been put back as it was"),
        (lambda agent: agent.write("Returns", "Return it within 7 days."), "Returns has been edited again"),
        (lambda agent: expect_14_days(agent), "the test has been edited"),
    ],
)
def test_once_a_break_is_dealt_with_the_opposite_fix_is_not_offered(screen, owner, broken, fix, said):
    def ways_out(shown):
        return {button.label for button in shown.app.button} & {"Update the test", "Restore the article"}

    agent, _ = broken
    assert len(ways_out(screen(owner, "results", agent=agent.id))) == 2
    fix(agent)
    shown = screen(owner, "results", agent=agent.id)
    assert (ways_out(shown), said in shown.text) == (set(), True)


def expect_14_days(agent):
    [saved] = tests.every(agent.actor, agent.id)
    tests.save(agent.actor, agent.id, saved.test.but(must_say=("14 days",)), saved)


def test_a_test_that_still_fails_leads_to_the_run_that_names_the_cause(screen, owner, broken):
    agent, check = broken
    agent.add_tests(asks("Never passed", must_say="zebra"))
    agent.run()
    later = agent.run()
    result_id = next(test.telling.id for test in later.tests if test.name == "Window")
    for shown in (screen(owner, "results", agent=agent.id), screen(owner, "result", id=result_id)):
        labels = [link.proto.label for link in shown.app.main.get("page_link") if "failed since" in link.proto.label]
        assert [label.replace("\\", "") for label in labels] == [
            '"Window" has failed since the edit to Returns. See that run'
        ]
        assert links(shown, labels[0])[0]["run"] == check.run.id


def test_a_row_shows_an_error_among_failed_repeats(screen, owner, shop, connected):
    connected.on["agent"] = in_turn(failure(400), "No")
    agent = shop([asks("Returns", must_say="30 days")])
    agent.run(repeat=3)
    assert ":orange-badge[1 error]" in screen(owner, "results", agent=agent.id).text
