"""Fills a workspace with an invented history, for timing the screens at the largest size supported.

    python -m tests.bench.large_workspace FOLDER [--tests 1000] [--articles 2000] [--runs 216] [--agents 1]

Then `REHEARSAL_HOME=FOLDER rehearsal`, and sign in as Owner with the password that it prints.
No chat here was really played.
"""

import argparse
import random
import time
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from pathlib import Path

from core.records.agent import AgentSpec
from core.records.article import Article, Passage
from core.records.base import now
from core.records.change import Edit
from core.records.chat import Message
from core.records.outcome import Cast, Check, Outcome
from core.records.test import Test
from core.runs.plan import ChatPlan, basis
from core.store import agents as stored_agents
from core.workspace import Actor, Workspace, agents, sign_in, tests
from tests.support import PASSWORD

SUBJECTS = ("Returns", "Delivery", "Warranty", "Refunds", "Repairs", "Exchanges", "Payment", "Collection")
GOODS = ("helmets", "road bikes", "locks", "lights", "tyres", "child seats", "e-bikes", "saddles", "pumps")
MODEL = "gpt-4o-mini"
JOURNALLED_RUNS = 30


def fill(home, tests=1000, articles=2000, runs=216, agents=1):
    """Returns the agents' ids. The first has the sizes given; any others have 25 tests and 20 runs."""
    with Workspace.open(Path(home)) as workspace:
        sign_in.create_account(workspace.db, "Owner", "owner", sign_in.hash_password(PASSWORD))
        actor = Actor.local(workspace, "Owner")
        first = add_agent(actor, "big-shop", tests, articles, runs)
        return [first, *(add_agent(actor, f"shop-{number}", 25, 40, 20) for number in range(2, agents + 1))]


def add_agent(actor, name, test_count, article_count, run_count):
    """An agent with about a run a day up to today. It slowly gets better, and has one unchecked edit."""
    settings = {"name": name, "model": MODEL, "instructions": "You answer for a bicycle shop."}
    articles = [_article(number, 30) for number in range(article_count)]
    agent = agents.create(actor, AgentSpec.parse({"settings": settings, "articles": articles}))
    tests.save_many(actor, agent.id, [_test(number, article_count) for number in range(test_count)])
    history = _History(actor, agent.id, article_count, tests.every(actor, agent.id), random.Random(name))
    history.write(run_count)
    return agent.id


def _title(number):
    title = f"{SUBJECTS[number % len(SUBJECTS)]} for {GOODS[number // len(SUBJECTS) % len(GOODS)]}"
    series = number // (len(SUBJECTS) * len(GOODS))
    return f"{title}, series {series}" if series else title


def _article(number, days):
    body = (
        f"{_title(number)}: you have {days} days from the day that your parcel arrives. Keep the receipt, "
        "and quote your order number when you write to us.\n\nWe answer on working days from 9 to 5. "
        "Items bought in a sale follow the same rules, but gift cards cannot be exchanged for cash."
    )
    return Article(title=_title(number), body=body)


def _test(number, article_count):
    title = _title(number % article_count)
    return Test(
        name=title if number < article_count else f"{title} ({number})",
        customer="A polite customer who bought last week.",
        goal=f"Learn the time limit: {title.lower()}.",
        first_message=f"How long do I have? It is about {title.lower()}.",
        success_criteria=["Gives the time limit in days"],
        max_turns=3,
        tags=[SUBJECTS[number % len(SUBJECTS)].lower(), *["critical"] * (number % 5 == 0)],
    )


@cache
def _outcome(article_number, verdict, cast):
    if verdict == "error":
        return Outcome(verdict=verdict, reason="The model did not answer in time.", cast=cast).as_json()
    article, passed = _article(article_number, 30), verdict == "pass"
    answer = "You have 30 days from delivery." if passed else "I am not sure, sorry. Please write to us."
    given = Passage(article=article.key, title=article.title, text=article.body)
    transcript = (
        Message(role="customer", text=f"How long do I have? It is about {article.title.lower()}."),
        Message(role="agent", text=answer, passages=(given,), seconds=1.2),
        Message(role="customer", text="All right, thank you."),
        Message(role="agent", text="You are welcome!", seconds=0.6),
    )
    reason = "The agent gave the time limit." if passed else "The agent never gave the time limit."
    check = Check(kind="criterion", label="Gives the time limit in days", met=passed, reason=reason, evidence=(2,))
    parts = {"transcript": transcript, "checks": (check,), "ending": "customer_done"}
    return Outcome(verdict=verdict, reason=reason, cast=cast, **parts).as_json()


@dataclass
class _History:
    actor: Actor
    agent_id: str
    article_count: int
    suite: list
    chance: random.Random
    version: int = 1
    cast: Cast = field(default_factory=lambda: Cast(customer=MODEL, agent=MODEL, judge=MODEL))
    broken: set = field(default_factory=set)
    edit: Edit | None = None
    latest: dict = field(default_factory=dict)
    """The last judged result of each basis."""
    bases: dict = field(default_factory=dict)

    def write(self, run_count):
        db, numbers = self.actor.db, range(len(self.suite))
        self.broken = set(self.chance.sample(numbers, len(self.suite) // 4))
        days = [day for day in range(run_count * 2) if day % 7 != 5 and day % 45 < 38][:run_count]
        started = now() - timedelta(days=days[-1] + 1)
        for table in ("versions", "revisions"):
            db.execute(f"UPDATE {table} SET created_at = ? WHERE agent_id = ?", started, self.agent_id)
        for index, day in enumerate(reversed(days)):
            moment = now() - timedelta(days=day, minutes=self.chance.randint(60, 300))
            if index == run_count // 2:
                self.cast = self.cast.but(judge="gpt-4o")
            if checking := index % 5 == 4:
                self._edit_article(moment - timedelta(minutes=20), index)
            # The last tests are written a third of the way through.
            known = numbers if index >= run_count // 3 else numbers[: len(numbers) * 9 // 10]
            self._run(moment, run_count - index, checking, known)
        self._edit_article(now(), run_count)

    def _edit_article(self, moment, index):
        number = self.chance.randrange(len(self.suite))
        article = _article(number % self.article_count, 31 + index)
        [self.edit] = agents.update_articles(self.actor, self.agent_id, [article])
        self.version += 1
        sql = "UPDATE versions SET created_at = ? WHERE agent_id = ? AND number = ?"
        self.actor.db.execute(sql, moment, self.agent_id, self.version)
        self.broken -= {each for each in sorted(self.broken) if each % 3 and self.chance.random() < 0.2}
        if self.chance.random() < 0.4:
            self.broken.add(number)

    def _run(self, moment, from_end, checking, known):
        single, cancelled, outage = from_end % 41 == 7, from_end % 67 == 12, from_end % 13 == 4
        planned = known[:1] if single else known
        run_id, results, comparisons = _id(moment, 0), [], []
        for number in planned[: len(planned) // 3] if cancelled else planned:
            result = self._result(run_id, moment, number, checking, outage)
            comparisons.append(self._comparison(result, number, checking))
            results.append(result)
            if result["verdict"] != "error":
                self.latest[result["basis"]] = result
        revisions = {self.suite[number].id: 1 for number in planned}
        run = {
            "id": run_id,
            "job": "chats",
            "subject_id": self.agent_id,
            "subject_name": stored_agents.get(self.actor.db, self.agent_id).name,
            "title": "Run one" if single else "Check changes" if checking else "Run all",
            "version": self.version,
            "whole": not single,
            "repeats": 1,
            "planned": len(planned),
            "names": {"default": MODEL, "judge": self.cast.judge},
            "endpoint": "",
            "started_by": "Owner",
            "started_at": moment,
            "status": "cancelled" if cancelled else "finished",
            "finished_at": moment + timedelta(minutes=4),
            "stop_reason": "",
            "plan": ChatPlan(revisions=revisions, since_version=self.version - checking),
        }
        lines = _journal(results, self.cast) if from_end <= JOURNALLED_RUNS else []
        db = self.actor.db
        with db.transaction():
            tables = {"runs": [run], "results": results, "comparisons": comparisons, "journal": lines}
            for table, rows in tables.items():
                db.insert(table, rows)
            if not (single or cancelled or outage):
                stored_agents.mark_checked(db, self.agent_id, self.version)

    def _result(self, run_id, moment, number, checking, outage):
        saved, chance, article = self.suite[number], self.chance, number % self.article_count
        if (key := (number, self.cast.judge)) not in self.bases:
            self.bases[key] = basis(saved, self.cast)
        passes = 0.01 if number in self.broken else 0.7 if number % 12 == 7 else 0.995
        verdict = "pass" if chance.random() < passes else "fail"
        before = self.latest.get(self.bases[key])
        place = {"id": _id(moment, number + 1), "run_id": run_id, "version": self.version}
        if checking and before and _title(article) != self.edit.title and chance.random() < 0.85:
            carried = {"carried_from": before["carried_from"] or before["run_id"], "reused_answers": 3}
            return {**before, **place, **carried, "reply_seconds": None, "finished_at": moment}
        if outage and number % 6 == 1:
            verdict = "error"
        outcome = _outcome(article, verdict, self.cast)
        return {
            **place,
            "agent_id": self.agent_id,
            "test_id": saved.id,
            "revision": 1,
            "test_name": saved.test.name,
            "tags": saved.test.tags,
            "repeat": 1,
            "purpose": "main",
            "verdict": verdict,
            "overridden": False,
            "reason": outcome["reason"],
            "basis": self.bases[key],
            "agent_model": MODEL,
            "attempt": f"{run_id}/{saved.id}/main/1",
            "carried_from": "",
            "reused_answers": 0,
            "articles": [_title(article).lower()],
            "reply_seconds": None if verdict == "error" else chance.lognormvariate(0.3 * outage, 0.4),
            "used_a_model": True,
            "customer_at_fault": False,
            "finished_at": moment,
            "outcome": outcome,
        }

    def _comparison(self, result, number, checking):
        before, verdict = self.latest.get(result["basis"]), result["verdict"]
        change = "same" if before else "new"
        if before and verdict not in ("error", before["verdict"]):
            confirmed = "regressed" if number in self.broken else "fixed" if verdict == "pass" else "flaky"
            change = confirmed if checking else "unconfirmed"
        caused = change == "regressed"
        return {
            "run_id": result["run_id"],
            "test_id": result["test_id"],
            "change": change,
            "old": _TALLIES[before["verdict"]] if before else {},
            "new": {"passed": 4, "failed": 3} if change == "flaky" else _TALLIES[verdict],
            "baseline_id": before["id"] if before else "",
            "baseline_version": before and before["version"],
            "suspects": [self.edit] * caused,
            "has_cause": caused,
            "replayed": checking,
        }


_TALLIES = {"pass": {"passed": 1}, "fail": {"failed": 1}, "error": {"errors": 1}}


def _journal(results, cast):
    return [
        {
            "run_id": result["run_id"],
            "attempt": result["attempt"],
            "position": position,
            "source": role,
            "request_hash": result["basis"],
            "reused": bool(result["carried_from"]),
            "answer": {"content": "You have 30 days from delivery."},
            "model": getattr(cast, role),
            "input_tokens": 1100,
            "cached_tokens": 0,
            "output_tokens": 70,
            "seconds": 1.0,
        }
        for result in results
        for position, role in enumerate(("agent", "customer", "judge"))
    ]


def _id(moment, number):
    """Like `new_id`, as of that moment."""
    return f"{int(moment.timestamp() * 1_000_000):013x}{number:08x}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("home", help="a folder with no workspace in it yet")
    for option, usual in (("tests", 1000), ("articles", 2000), ("runs", 216), ("agents", 1)):
        parser.add_argument(f"--{option}", type=int, default=usual)
    began = time.monotonic()
    fill(**vars(parser.parse_args()))
    print(f'Filled in {time.monotonic() - began:.0f} s. Sign in as Owner, with the password "{PASSWORD}".')
