"""An agent whose answers, and whose calendar, a test can set."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from core.records.base import now
from core.records.trend import Scope
from core.workspace import jobs, tests, trends
from tests.fakes.provider import failure
from tests.support import Shop, asks


@dataclass
class Past:
    """Its tests are named by single letters, and pass unless told otherwise."""

    shop: Shop
    monkeypatch: object
    failing: str = ""
    erring: str = ""
    today: datetime = field(default_factory=now)

    @classmethod
    def create(cls, shop, provider, monkeypatch, letters="abcd", **settings):
        past = cls(shop(**settings), monkeypatch)
        past.add(letters)
        provider.on["agent"] = past._answer
        return past

    def add(self, letters, **fields):
        self.shop.add_tests(*(asks(letter, f"Question {letter}", must_say="right", **fields) for letter in letters))

    def run(self, days_ago=0, failing="", erring="", **request):
        self.failing, self.erring = failing, erring
        with self.monkeypatch.context() as patch:
            patch.setattr(jobs, "now", lambda: self.today - timedelta(days=days_ago))
            return self.shop.run(**request).run

    def trend(self, zone=UTC, **scope):
        return trends.trend(self.shop.actor, self.shop.id, Scope(**scope), zone)

    def troubles(self, **scope):
        return trends.troubles(self.shop.actor, self.shop.id, Scope(**scope))

    def saved(self, letter):
        return next(saved for saved in tests.every(self.shop.actor, self.shop.id) if saved.test.name == letter)

    def edit(self, letter, **fields):
        opened = self.saved(letter)
        tests.save(self.shop.actor, self.shop.id, opened.test.but(**fields), opened)

    def _answer(self, call):
        letter = call.last[-1]
        if letter in self.erring:
            return failure(500)(call)
        return "That is wrong." if letter in self.failing else "That is right."


def outside_bot(shop, server):
    """An agent for a `Recorder` that answers {"answer": ...}, with one test that wants "30 days"."""
    endpoint = {"url": server.address, "body": {"text": "{message}"}, "reply": "answer", "test_instance": True}
    return shop([asks("Returns", must_say="30 days")], kind="http", endpoint=endpoint)


def faq_bot(shop, **settings):
    returns = asks("Return window", "Can I return it?", must_say="30 days", tags="returns")
    articles = {"Returns": "You can return it within 30 days.", "Delivery": "Parcels take a week."}
    return shop(
        [returns, asks("Delivery", "How long do parcels take?", must_say="week")], articles, kind="faq", **settings
    )
