"""A workspace with something of every kind in it, made through the operations that people use."""

from datetime import time

from core.records.limits import Limits
from core.records.review import Opinion
from core.records.schedule import Schedule
from core.records.suite import Suite
from core.records.suite_run import SuiteRequest
from core.records.text import fold
from core.workspace import (
    drafts,
    handoffs,
    jobs,
    judging,
    limits,
    people,
    playground,
    reviews,
    schedules,
    secrets,
    suite_folders,
    suite_runs,
    suites,
)
from tests.fakes.provider import tool_call
from tests.support import PASSWORD, Shop, asks


def fill(actor, provider, text):
    """`text`, of up to 70 characters, goes in every field that takes text. Returns the agent and its failed result."""

    def agent_says(call):
        if call.body["messages"][-1]["role"] == "tool":
            return f"{text} " + ("30 days" if "30 days" in call.text else "14 days")
        return tool_call("look_up", {"what": text})

    provider.on["agent"] = agent_says
    provider.on["CustomerTurn"] = {"message": text, "done": True}
    provider.on["Judgement"] = lambda call: call.filled(reason=text, messages=[2], fault="invented_facts")
    action = {
        "name": "look_up",
        "description": text,
        "parameters": {"what": {"description": text}},
        "test_result": text,
    }
    played = {"name": f"AI {text}", "customer": text, "goal": text, "success_criteria": text, "tags": text}
    shop = Shop.create(
        actor,
        [asks(text, f"returns {text}", must_say=["30 days", text], tags=text), played],
        {f"Returns {text}": f"Returns take 30 days. {text}", f"Gifts {text}": "Gifts are wrapped."},
        name=text,
        instructions=text,
        guardrails=[text],
        actions=[action],
        forms=[{"name": "survey", "title": text, "fields": [text]}],
        procedures=[{"name": "help", "trigger": text, "steps": [{"say": text}]}],
        handoff={"dissatisfaction": True},
    )
    first = shop.run()
    reviews.give(actor, first.tests[-1].telling.id, Opinion(verdict="pass", note=text))
    shop.finish(judging.judge_again(actor, first.run.id, "other-model"))
    shop.write(f"Returns {text}", f"Returns take 14 days. {text}")
    shop.write(f"Parking {text}", "There is none.")
    broke = shop.run(changed=True).tests[0].telling
    shop.write(f"Gifts {text}", text)
    drafts.from_articles(actor, shop.id, [f"gifts {fold(text)}"], use_model=False)
    schedules.switch_on(actor, shop.id, Schedule(at=time(3), zone="Europe/Paris", weekday=0))
    for _ in range(2):
        playground.say(actor, playground.Chat(shop.id, customer_id=text), f"Let me talk to a human. {text}")
    handoffs.resolve(actor, handoffs.waiting(actor, shop.id)[0].id, text)
    _suite(actor, text)
    people.add(actor, text, "editor", PASSWORD)
    people.create_api_token(actor, text, "viewer")
    secrets.put(actor, "SHOP_TOKEN", "not-a-real-secret")
    limits.save(actor, Limits(monthly_messages=5000))
    return shop, broke


def _suite(actor, text):
    settings = {
        "name": text,
        "output": {text: {"type": "choice", "choices": [text, "other"]}},
        "versions": {text: "Sort it.", "v2": "Sort it well."},
    }
    cases = [{"input": f"Case {number} {text}", "expected": {text: "other"}} for number in range(3)]
    suite_folders.import_suite(actor, Suite.parse({"settings": settings, "cases": cases}))
    jobs.wait(actor, suite_runs.start(actor, suites.find(actor, text).id, SuiteRequest()).id)
