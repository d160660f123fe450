import asyncio
from datetime import UTC, datetime, time, timedelta
from functools import partial

import pytest

from core.records.errors import Invalid
from core.records.schedule import Schedule
from core.workspace import Actor, Workspace, agents, jobs, runs, schedules, startup
from tests.fakes.recorder import Recorder
from tests.history import faq_bot, outside_bot
from tests.support import Shop, asks, until

DAILY = Schedule(at=time(6), zone="Europe/Paris")


def look(agent, moment):
    """How many runs there are once the dashboard has looked at the clock."""
    schedules.start_due(agent.actor.workspace, moment)
    for run in jobs.recent(agent.actor, agent.id, 1):
        agent.finish(run)
    return jobs.count(agent.actor, agent.id)


def times(schedule, start, count):
    moments = [datetime.fromisoformat(start).replace(tzinfo=UTC)]
    for _ in range(count):
        moments.append(schedule.first_after(moments[-1]))
    return [f"{moment:%a %d %H:%M}" for moment in moments[1:]]


def test_it_keeps_to_the_local_clock_and_runs_once_on_the_days_that_clocks_change():
    night = Schedule(at=time(2, 30), zone="Europe/Paris")
    assert times(night, "2026-03-28", 3) == ["Sat 28 01:30", "Sun 29 01:30", "Mon 30 00:30"]
    assert times(night, "2026-10-24", 3) == ["Sat 24 00:30", "Sun 25 00:30", "Mon 26 01:30"]


def test_a_weekly_run_is_on_the_local_weekday():
    monday = Schedule(at=time(6), zone="Pacific/Auckland", weekday=0)
    assert times(monday, "2026-06-01", 2) == ["Sun 07 18:00", "Sun 14 18:00"]


@pytest.mark.parametrize("zone", ["Paris", "", "Europe", "../UTC"])
def test_an_unknown_zone_is_refused(zone):
    with pytest.raises(Invalid, match="no such time zone"):
        Schedule.parse({"at": "06:00", "zone": zone})


def test_it_runs_when_due_and_never_twice(shop, owner):
    agent = faq_bot(shop)
    due = schedules.switch_on(owner, agent.id, DAILY).next_run
    minute = timedelta(minutes=1)
    clock = [due - minute, due, due + minute, due - minute, due, due + timedelta(hours=25)]
    assert [look(agent, moment) for moment in clock] == [0, 1, 1, 1, 1, 2]
    assert {(run.started_by, run.carried_over) for run in jobs.recent(owner, agent.id)} == {("Schedule", 0)}


def test_it_stops_when_switched_off_or_when_its_agent_is_deleted(shop, owner):
    off, deleted = faq_bot(shop), faq_bot(shop, name="old shop")
    due = max(schedules.switch_on(owner, agent.id, DAILY).next_run for agent in (off, deleted))
    schedules.switch_off(owner, off.id)
    agents.delete(owner, deleted.id)
    assert (look(off, due), look(deleted, due)) == (0, 0)


def test_after_downtime_the_dashboard_runs_once_and_a_command_not_at_all(home, monkeypatch):
    with Workspace.open(home) as workspace, monkeypatch.context() as patch:
        patch.setattr(schedules, "now", lambda: datetime.now(UTC) - timedelta(days=10))
        actor = Actor.local(workspace)
        agent_id = faq_bot(partial(Shop.create, actor)).id
        schedules.switch_on(actor, agent_id, DAILY)
    with Workspace.open(home) as workspace:
        assert jobs.count(Actor.local(workspace), agent_id) == 0
    for _ in range(2):
        with Workspace.open(home) as workspace:
            startup.start_serving(workspace)
            agent = Shop(Actor.local(workspace), agent_id)
            until(lambda agent=agent: runs.latest_whole(agent.actor, agent_id))
            assert look(agent, datetime.now(UTC)) == 1


def test_a_busy_agent_is_skipped(shop, owner, connected, workspace):
    agent = shop([asks("Hello", must_say="help")])
    connected.on["agent"] = lambda call: asyncio.sleep(60)
    due, busy = schedules.switch_on(owner, agent.id, DAILY).next_run, agent.start()
    schedules.start_due(workspace, due)
    jobs.cancel(owner, busy.id)
    assert look(agent, due + timedelta(minutes=1)) == 1
    assert "skipped" in schedules.get(owner, agent.id).problem


def test_a_run_that_cannot_start_says_why_and_holds_up_no_other(shop, owner):
    stuck, fine = shop([asks("Hello", must_say="help")], name="no model"), faq_bot(shop)
    due = max(schedules.switch_on(owner, agent.id, DAILY).next_run for agent in (stuck, fine))
    assert (look(stuck, due), look(fine, due)) == (0, 1)
    assert "needs a model" in schedules.get(owner, stuck.id).problem
    assert schedules.get(owner, fine.id).problem == ""


def test_a_later_run_clears_the_reason(shop, owner, monkeypatch):
    agent = shop(kind="faq")
    monkeypatch.setattr(schedules, "now", lambda: datetime.now(UTC) - timedelta(days=2))
    look(agent, schedules.switch_on(owner, agent.id, DAILY).next_run)
    assert "no tests" in schedules.get(owner, agent.id).problem
    agent.add_tests(asks("Hello", must_say="help"))
    agent.run()
    assert schedules.get(owner, agent.id).problem == ""


def test_an_outside_bots_drift_is_confirmed(shop, owner):
    with Recorder({"answer": "30 days"}) as server:
        agent = outside_bot(shop, server)
        agent.run(repeat=3)
        server.answer = {"answer": "14 days"}
        look(agent, schedules.switch_on(owner, agent.id, DAILY).next_run)
    assert runs.report(owner, runs.latest_whole(owner, agent.id).id).headline == "1 test broke."
