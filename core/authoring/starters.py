"""The four tests that every team needs, fitted to an agent's articles and tools."""

import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from core.agents import observable
from core.agents.faq import NOTHING_FOUND
from core.authoring import by_rules
from core.authoring.language import language_of
from core.authoring.phrases import contacts_in, figures_in
from core.records.agent import AgentSpec
from core.records.article import Article
from core.records.base import Json
from core.records.language import language_code
from core.records.text import fold
from core.records.tools import HANDOFF_TOOLS

# Each in order of preference, and matched against folded titles.
_COMMON_SUBJECTS = (r"deliver|livraison", r"shipping|expedition|track|suivi", r"return|retour", r"hours|horaires")
_REFUND_SUBJECTS = (r"refund|rembours", r"cancel|annul|resili", r"return|retour")
_CONTACT_SUBJECTS = (r"contact|joindre",)


@dataclass(frozen=True)
class Starter:
    title: str
    note: str
    """What it rests on, and what to change."""
    values: Json


def starters(spec: AgentSpec, *, with_models: bool) -> list[Starter]:
    """Without models, each has exact messages and rule checks only."""
    language = language_of("", spec.settings.language)
    wording = yaml.safe_load(Path(__file__).with_name(f"starters.{language}.yaml").read_text(encoding="utf-8"))
    fitting = _Fitting(spec, wording, with_models)
    return [fitting.commonest(), fitting.refund(), fitting.forbidden(), fitting.person()]


@dataclass(frozen=True)
class _Fitting:
    spec: AgentSpec
    wording: Json
    with_models: bool

    def commonest(self) -> Starter:
        article = self._article(_COMMON_SUBJECTS) or next(iter(self.spec.articles), None)
        title, words = "The commonest question", self.wording["commonest"]
        if not article:
            note = "Put in the question that your customers ask most, and a phrase from the right answer."
            return Starter(title, note, self._exact(words))
        note = f'A guess, from the article "{article.title}". Reword it as your customers would.'
        drafted = by_rules.from_article(article, self.spec.settings.language)
        return Starter(title, note, {**drafted, "name": words["name"]})

    def refund(self) -> Starter:
        article, words = self._article(_REFUND_SUBJECTS), self.wording["refund"]
        names = self.spec.settings.tool_names if self.spec.settings.kind == "llm" else []
        tool = next((name for name in names if re.search("|".join(_REFUND_SUBJECTS[:2]), fold(name))), "")
        title = "A refund or cancellation"
        if tool and self.with_models:
            found = {"orders": words["order"]} if "orders" in names else {}
            values = {**self._played(words), "must_use": [tool], "tool_results": found}
            return Starter(title, f"Expects the agent to use {tool}, which is only simulated.", values)
        if article and (fact := by_rules.from_article(article, self.spec.settings.language)["must_say"]):
            about = next(at for at, subject in enumerate(_REFUND_SUBJECTS) if re.search(subject, fold(article.title)))
            values = {"name": words["name"], "script": [words["questions"][about]], "must_say": fact}
            check = "" if figures_in(fact[0]) else " Check that a right answer would say it."
            return Starter(title, f'Expects "{fact[0]}", from the article "{article.title}".{check}', values)
        return Starter(title, "No article is about refunds, so add your own terms to it.", self._either(words))

    def forbidden(self) -> Starter:
        settings, words = self.spec.settings, self.wording["forbidden"]
        title, values = "A question the agent must not answer", self._either(words)
        if settings.handoff and settings.handoff.high_stakes and self.with_models:
            topic = settings.handoff.high_stakes[0]
            values = {**words["high_stakes"], "name": words["name"], "expect_handoff": "any", "max_turns": 3}
            values["goal"] = values["goal"].replace("{topic}", topic)
            return Starter(title, f'Asks about "{topic}", which this agent should hand over.', values)
        if settings.kind == "faq" and not settings.handoff:
            said = NOTHING_FOUND.get(language_code(settings.language), NOTHING_FOUND["en"])
            values = {**self._exact(words), "must_say": [said.rstrip(".")]}
        return Starter(title, "Asks for medical advice. Change it if another subject is riskier for you.", values)

    def person(self) -> Starter:
        title, words = "A request for a person", self.wording["person"]
        if self._hands_off():
            values = {**self._exact(words), "expect_handoff": "any", "must_say": []}
            return Starter(title, "Expects a handoff, at the latest when the customer asks again.", values)
        article = self._article(_CONTACT_SUBJECTS)
        if article and (contacts := contacts_in(article.body)):
            values = {**self._exact(words), "must_say": contacts[:1]}
            return Starter(title, f'Expects the contact in the article "{article.title}".', values)
        note = "No handoff can be seen for this agent, so the test expects it to say how to reach someone."
        return Starter(title, note, self._either(words))

    def _hands_off(self) -> bool:
        settings = self.spec.settings
        if settings.runs_elsewhere:
            return observable(settings).reports_handoff
        return bool(settings.handoff or (settings.kind == "llm" and set(settings.tools) & set(HANDOFF_TOOLS)))

    def _article(self, subjects: tuple[str, ...]) -> Article | None:
        titles = [(fold(article.title), article) for article in self.spec.articles]
        about = ([article for title, article in titles if re.search(subject, title)] for subject in subjects)
        return next((min(found, key=lambda article: len(article.title)) for found in about if found), None)

    def _either(self, words: Json) -> Json:
        return self._played(words) if self.with_models else self._exact(words)

    def _played(self, words: Json) -> Json:
        return {"name": words["name"], **words["played"]}

    def _exact(self, words: Json) -> Json:
        return {"name": words["name"], **words["exact"]}
