import asyncio

import pytest

from core.records.errors import Conflict, Invalid
from core.records.limits import Limits
from core.records.run import RunRequest
from core.runs.estimate import dollars, price
from core.workspace import Actor, Workspace, agents, follow_ups, jobs, limits, runs, tests
from tests.fakes.provider import MODEL, failure, in_turn, tool_call
from tests.fakes.server import LoopbackServer
from tests.support import Shop, asks, until


def played_by_a_model(count, **fields):
    return [
        {"name": f"T{n}", "goal": f"Refund ORD-{n}", "success_criteria": "Is polite", **fields} for n in range(count)
    ]


def hold(provider, kind, unless=lambda call: False):
    async def answer(call):
        if not unless(call):
            await asyncio.sleep(60)

    provider.on[kind] = answer


def test_errors_stay_out_of_the_pass_rate_and_make_the_run_incomplete(shop, connected):
    connected.on["agent"] = lambda call: None if call.last == "0" else failure(400)(call)
    report = shop([asks(f"T{n}", str(n), must_say="glad") for n in range(10)]).run()
    assert report.headline == "Incomplete: 1 of 1 judged passed, 9 errors."
    assert (report.tone, report.run.complete) == ("unsure", False)


def test_rerunning_errors_makes_a_new_whole_run_and_plays_only_them(shop, connected):
    connected.on["agent"] = lambda call: failure(400)(call) if call.last == "0" else None
    agent = shop([asks(f"T{n}", str(n), must_say="glad") for n in range(3)])
    first = agent.run()
    assert agent.agent.checked_version is None
    connected.on.clear()
    connected.calls.clear()
    second = agent.finish(follow_ups.rerun_errors(agent.actor, first.run.id))
    assert (second.run.tally.passed, second.run.carried_over, second.run.whole) == (3, 2, True)
    assert [call.last for call in connected.calls] == ["0"]
    assert jobs.get(agent.actor, first.run.id).tally.errors == 1
    assert agent.agent.checked_version == 1


def test_an_outage_of_the_judge_fails_no_test_and_ends_soon(shop, connected):
    connected.on["Judgement"] = failure(429)
    report = shop(played_by_a_model(100, max_turns=1)).run(concurrency=5)
    assert (report.run.tally.errors, report.run.tally.failed) == (100, 0)
    assert len(connected.of("Judgement")) < 100 * 7 / 2


def test_a_wrong_key_stops_the_run_with_one_message(shop, connected, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong-wrong")
    report = shop(played_by_a_model(200)).run()
    assert "refused the key" in report.run.stop_reason
    assert {test.telling.reason for test in report.tests} == {report.run.stop_reason}
    assert report.run.tally.errors == 200


def test_without_a_model_a_run_plays_what_it_can(shop):
    agent = shop(
        [asks("Scripted", "returns", must_say="30 days"), *played_by_a_model(1)], {"Returns": "30 days"}, kind="faq"
    )
    error, passed = agent.run().tests
    assert (passed.verdict, error.verdict) == ("pass", "error")
    assert "needs a model" in error.telling.reason
    assert "OPENAI_API_KEY" in error.telling.reason
    with pytest.raises(Invalid, match="Nothing can be played"):
        agent.start(tests=["T0"])


def test_results_appear_as_they_finish_and_cancelling_keeps_them(shop, connected):
    hold(connected, "agent", unless=lambda call: call.last == "quick")
    agent = shop([asks("Quick", "quick", must_say="glad"), asks("Slow", must_say="glad")])
    run = agent.start()
    until(lambda: jobs.get(agent.actor, run.id).tally.passed)
    with pytest.raises(Conflict, match="already running"):
        agent.start()
    jobs.cancel(agent.actor, run.id)
    report = runs.report(agent.actor, run.id)
    assert (report.headline, report.tone) == ("Cancelled: 1 of 2 results in.", "unsure")
    assert agent.agent.checked_version is None


def test_a_test_that_passes_two_times_of_three_is_flaky(shop, connected):
    connected.on["agent"] = in_turn("30 days", "No idea", "30 days")
    report = shop([asks("Returns", must_say="30 days")]).run(repeat=3)
    assert report.tests[0].comparison.label == "Flaky: passed 2 of 3"
    assert (report.run.tally.sentence, report.steadiness) == ("67% passed, 2 of 3", "0 of 1 tests passed every time")


def test_concurrency_is_never_exceeded(shop, connected):
    inside, seen = set(), []

    async def count(call):
        inside.add(id(call))
        seen.append(len(inside))
        await asyncio.sleep(0.02)
        inside.remove(id(call))

    connected.on["agent"] = count
    shop([asks(f"T{n}", must_say="glad") for n in range(30)]).run(concurrency=3)
    assert (len(seen), max(seen)) == (30, 3)


def test_a_provider_that_allows_few_calls_at_once_causes_no_errors(shop, connected):
    inside = set()

    async def crowded(call):
        if len(inside) >= 5:
            return failure(429)(call)
        inside.add(id(call))
        await asyncio.sleep(0.01)
        inside.remove(id(call))
        return None

    connected.on["agent"] = crowded
    assert shop([asks(f"T{n}", must_say="glad") for n in range(150)]).run().run.tally.passed == 150


def test_unstorable_characters_in_a_reply_are_replaced(shop, connected):
    connected.on["agent"] = "30 days\x00\ud800"
    connected.on["Judgement"] = lambda call: call.filled(reason="Fine\ud83d")
    agent = shop([asks("Returns", must_say="30 days", success_criteria="Is polite")])
    result, outcome = runs.result(agent.actor, agent.run().tests[0].telling.id)
    assert (result.verdict, outcome.transcript[1].text) == ("pass", "30 days\ufffd\ufffd")


def test_a_result_outlives_its_test_and_its_agent(shop, connected):
    agent = shop(played_by_a_model(1, max_turns=1))
    report = agent.run()
    tests.delete(agent.actor, agent.id, tests.every(agent.actor, agent.id)[0])
    agents.delete(agent.actor, agent.id)
    result, outcome = runs.result(agent.actor, report.tests[0].telling.id)
    assert (result.test_name, result.version, result.revision, outcome.cast.names) == ("T0", 1, 1, [MODEL])


def test_what_is_left_of_a_cap_finishes_whole_tests(shop, connected):
    agent = shop(played_by_a_model(10, max_turns=4), monthly_message_cap=10)
    report = agent.run()
    assert (report.run.tally.passed, report.run.tally.errors, len(connected.of("agent"))) == (2, 8, 8)
    assert "monthly cap of 10 messages has 2 left" in report.tests[0].telling.reason
    assert limits.messages_this_month(agent.actor) == {agent.id: 8}


def test_messages_that_a_short_chat_did_not_use_go_to_the_next(shop, connected):
    connected.on["CustomerTurn"] = {"message": "Hi", "done": True}
    assert shop(played_by_a_model(7, max_turns=4), monthly_message_cap=10).run().run.tally.passed == 7


def test_the_workspace_allowance_is_shared_between_agents(shop, owner, connected):
    limits.save(owner, Limits(monthly_messages=5))
    both = [shop([asks(f"T{n}", must_say="glad") for n in range(4)], name=name) for name in ("one", "two")]
    started = [agent.start() for agent in both]
    assert sum(both[0].finish(run).run.tally.passed for run in started) == len(connected.calls) == 5


def test_cost_is_counted_by_role_and_unknown_for_an_unpriced_model(shop, connected):
    agent = shop(played_by_a_model(2, max_turns=3, first_message="Hi"), model="gpt-4.1")
    estimate = runs.estimate_for(agent.actor, agent.id, RunRequest(repeat=2))
    spending = runs.spending(agent.actor, agent.run(repeat=2).run.id)
    assert estimate.messages == 12
    calls = {"agent": 12, "customer": 8, "judge": 4}
    assert {spent.role: spent.calls for spent in spending} == {s.role: s.calls for s in estimate.spending} == calls
    assert price(spending[:1]) == pytest.approx((spending[0].input_tokens * 2 + 12 * 20 * 8) / 1e6, rel=0.02)
    assert dollars(price(spending)) == "unknown"


def test_old_runs_are_kept_unless_an_admin_sets_a_retention(shop, owner):
    agent = shop([asks("A", must_say="sorry"), asks("B", must_say="sorry")], kind="faq")
    whole = [agent.run().run.id for _ in range(3)]
    assert jobs.count(owner, agent.id) == 3
    limits.save(owner, Limits(runs_kept=1))
    single = agent.run(tests=["A"]).run.id
    assert [run.id for run in jobs.recent(owner, agent.id)] == [single, whole[-1]]


@pytest.mark.parametrize("since", ["a newer run", "a new test", "another model"])
def test_rerunning_errors_cannot_pass_old_results_off_as_todays(shop, connected, monkeypatch, since):
    connected.on["agent"] = lambda call: failure(400)(call) if call.last == "0" else None
    agent = shop([asks(f"T{n}", str(n), must_say="glad") for n in range(2)])
    first = agent.run().run
    {
        "a newer run": agent.run,
        "a new test": lambda: agent.add_tests(asks("New", must_say="never")),
        "another model": lambda: monkeypatch.setenv("OPENAI_MODEL", "other-model"),
    }[since]()
    with pytest.raises(Conflict, match="Start a new run"):
        follow_ups.rerun_errors(agent.actor, first.id)


def test_a_bot_that_is_no_longer_a_test_instance_is_not_resumed(shop, workspace):
    async def silent(request):
        await asyncio.sleep(60)

    with LoopbackServer(silent) as server:
        endpoint = {"url": server.address, "body": {"text": "{message}"}, "reply": "answer", "test_instance": True}
        agent = shop([asks("Hi", must_say="hello")], kind="http", endpoint=endpoint)
        workspace.runner.stop(agent.start().id, "interrupted")
        agent.set(endpoint={**endpoint, "test_instance": False})
        with pytest.raises(Conflict, match="An admin has changed"):
            jobs.resume(agent.actor, agent.id)


def test_a_chat_resumed_after_a_restart_counts_each_reply_once(home, connected):
    hold(connected, "agent", unless=lambda call: call.last != "Three")
    with Workspace.open(home) as workspace:
        agent = Shop.create(Actor.local(workspace), [{"name": "T", "script": "One\nTwo\nThree", "must_say": "glad"}])
        agent.start()
        until(lambda: len(connected.calls) == 3)
    connected.on.clear()
    with Workspace.open(home) as workspace:
        jobs.wait(actor := Actor.local(workspace), jobs.resume(actor, agent.id).id)
        assert limits.messages_this_month(actor) == {agent.id: 3}


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [("OPENAI_API_KEY", "sk-\u200babc", "no key has"), ("OPENAI_BASE_URL", "http://127.0.0.1:port/v1", "is not one")],
)
def test_a_mistyped_key_or_address_is_named(shop, connected, monkeypatch, variable, value, cause):
    monkeypatch.setenv(variable, value)
    assert cause in shop([asks("Hi", must_say="glad")]).run().run.stop_reason


def test_deeply_nested_arguments_do_not_stop_a_run(shop, connected):
    connected.on["agent"] = in_turn(tool_call("unknown", '{"a":' * 300 + "1" + "}" * 300), "Glad")
    assert shop([asks("Hi", must_say="glad")], tools=["orders"]).run().run.tally.passed == 1
