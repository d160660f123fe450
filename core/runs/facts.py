"""Facts that an edit replaced, such as "30 days", and where they still stand."""

import re
from collections.abc import Iterator, Sequence

from core.records.agent import AgentSpec
from core.records.change import Edit, ReplacedFact
from core.records.outcome import Tally
from core.records.test import Test
from core.records.text import fold, has_folded_phrase, has_phrase
from core.runs.diff import word_diff
from core.runs.edits import setting_text, setting_title, text_of

MOST_EDITS_SEARCHED = 200
MOST_FACTS = 20
_LONGEST_FACT = 4
_WORDED_SETTINGS = ("instructions", "guardrails", "procedures")
_SIGN_BEFORE = re.compile(r"[€$£¥] ?$")
_UNIT_AFTER = re.compile(r"[^\S\n]?[%€$£]|[^\S\n](?:(?:working|business|calendar) )?[^\W\d]+")
_WORD_BEFORE = re.compile(r"\w+ $")
_DIGIT_OR_ADDRESS = re.compile(r"[\d@]|\w\.\w")


def replaced_facts(
    old: AgentSpec, new: AgentSpec, edits: Sequence[Edit], tests: Sequence[tuple[Test, Tally]]
) -> list[ReplacedFact]:
    found: dict[str, ReplacedFact] = {}
    for edit in [edit for edit in edits if edit.how == "changed"][:MOST_EDITS_SEARCHED]:
        if edit.part == "article" or edit.key in _WORDED_SETTINGS:
            for before, after in _replacements(text_of(edit, old), text_of(edit, new)):
                found.setdefault(fold(before), ReplacedFact(old=before, new=after, edit=edit))
    return list(_located(list(found.values())[:MOST_FACTS], new, tests)) if found else []


def _replacements(old: str, new: str) -> Iterator[tuple[str, str]]:
    stretches = word_diff(old, new)
    for at, (before, after) in enumerate(stretches):
        before, after = before.strip(), after.strip()
        if not before or not after or fold(before) == fold(after) or len(before.split()) > _LONGEST_FACT:
            continue
        preceding = stretches[at - 1].old if at else ""
        following = stretches[at + 1].old if at + 1 < len(stretches) else ""
        if _DIGIT_OR_ADDRESS.search(before):
            sign, unit = _around_number(before, preceding, following)
            yield sign + before + unit, sign + after + unit
        elif before[0].isupper() and _WORD_BEFORE.search(preceding):
            # A capital within a sentence marks a name, such as a carrier or a weekday.
            yield before, after


def _around_number(number: str, preceding: str, following: str) -> tuple[str, str]:
    """A bare "30" stands everywhere, so take its currency or its unit along."""
    if not number.replace(".", "").replace(",", "").isdigit():
        return "", ""
    if sign := _SIGN_BEFORE.search(preceding):
        return sign[0], ""
    if unit := _UNIT_AFTER.match(following):
        return "", unit[0]
    word = _WORD_BEFORE.search(preceding)
    return word[0] if word else "", ""


def _located(
    facts: list[ReplacedFact], spec: AgentSpec, tests: Sequence[tuple[Test, Tally]]
) -> Iterator[ReplacedFact]:
    articles = [(article.title, fold(f"{article.title}\n{article.body}")) for article in spec.articles]
    settings = [(setting_title(key), fold(setting_text(spec.settings, key))) for key in _WORDED_SETTINGS]
    expectations = [
        (test.name, tally, fold("\n".join(test.must_say + test.success_criteria))) for test, tally in tests
    ]
    for fact in facts:
        phrase = fold(fact.old)
        expecting = [(name, tally) for name, tally, text in expectations if has_folded_phrase(text, phrase)]
        yield fact.but(
            articles=tuple(title for title, text in articles if has_folded_phrase(text, phrase)),
            settings=tuple(title for title, text in settings if has_folded_phrase(text, phrase)),
            passing_tests=tuple(name for name, tally in expecting if tally.pass_rate == 1),
            failing_tests=tuple(name for name, tally in expecting if tally.failed),
        )


def brought_up_to_date(test: Test, facts: Sequence[ReplacedFact]) -> Test:
    """The test expecting each new fact in place of the old. A person decides whether to save it."""

    def updated(line: str) -> str:
        for fact in facts:
            if has_phrase(line, fact.old):
                words = r"\s+".join(map(re.escape, fact.old.split()))
                line = re.sub(
                    rf"(?<!\w){words}(?!\w)", fact.new.replace("\\", r"\\"), line, flags=re.IGNORECASE
                )
        return line

    return test.but(
        must_say=tuple(map(updated, test.must_say)),
        success_criteria=tuple(map(updated, test.success_criteria)),
    )
