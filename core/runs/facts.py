"""Facts that an edit replaced, such as "30 days", and where they still stand."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import pairwise

from core.records.agent import AgentSpec
from core.records.change import Edit, ReplacedFact
from core.records.outcome import Tally
from core.records.test import Test
from core.records.text import fold, has_folded_phrase, has_phrase
from core.runs.diff import changed_lines, word_diff
from core.runs.edits import setting_text, setting_title, text_of

MOST_EDITS_SEARCHED = 200
MOST_FACTS = 20
FOLLOWED_FOR = timedelta(weeks=4)
"""The same words can be right elsewhere, as in a 30-day warranty, so a reminder has to end."""
_LONGEST_NAME = 3
_WORDED_SETTINGS = ("instructions", "guardrails", "procedures")
_NUMBER = r"\d+(?:[.,:/-]\w+)*"
_SPACE = r"[^\S\n]"
# A bare "30" stands everywhere, so a number takes its currency or its unit along.
_QUANTITY = re.compile(
    rf"""(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+                                # an email address
       | https?://\S*\w
       | \+?\d{{2,4}}(?:{_SPACE}\d{{2,4}}){{2,}}                        # a phone number
       | [€$£¥]{_SPACE}?{_NUMBER}
       | (?<!\w)\d+[:/-]\w+(?:[:/-]\w+)*                             # a time, a date, "30-day"
       | (?<!\w){_NUMBER}(?:{_SPACE}(?:to|à|bis|a){_SPACE}{_NUMBER})?
         (?:{_SPACE}?[%€$£]|{_SPACE}?(?:(?:working|business|calendar){_SPACE})?[^\W\d]+)""",
    re.VERBOSE,
)
_WITHIN_A_SENTENCE = re.compile(r"\w $")


def replaced_facts(
    old: AgentSpec, new: AgentSpec, edits: Sequence[Edit], tests: Sequence[tuple[Test, Tally]]
) -> list[ReplacedFact]:
    found: dict[str, ReplacedFact] = {}
    for edit in [edit for edit in edits if edit.how == "changed"][:MOST_EDITS_SEARCHED]:
        if edit.part == "article" or edit.key in _WORDED_SETTINGS:
            for before, after in _replacements(text_of(edit, old), text_of(edit, new)):
                found.setdefault(fold(before), ReplacedFact(old=before, new=after, edit=edit))
    return list(_located(list(found.values())[:MOST_FACTS], new, tests)) if found else []


def left_standing(
    earlier: Sequence[ReplacedFact], fresh: Sequence[ReplacedFact], spec: AgentSpec, tests: Sequence[tuple[Test, Tally]]
) -> list[ReplacedFact]:
    """An earlier check's facts, looked for only where they stood, and only while their replacement stands too."""
    replaced, left = {fold(fact.old): fact for fact in fresh}, []
    for fact in earlier:
        again = replaced.get(fold(fact.new))
        new = again.new if again and again.edit.key == fact.edit.key else fact.new
        if fold(fact.old) in (*replaced, fold(new)) or not has_phrase(text_of(fact.edit, spec), new):
            continue
        keys, names = fact.titles_by_key, {*fact.passing_tests, *fact.failing_tests}
        there = spec.but(articles=tuple(article for article in spec.articles if article.key in keys))
        [now] = _located([fact.but(new=new)], there, [(test, tally) for test, tally in tests if test.name in names])
        left.append(now.but(settings=tuple(title for title in now.settings if title in fact.settings)))
    return [fact for fact in left if fact.still_stands][:MOST_FACTS]


def _replacements(old: str, new: str) -> Iterator[tuple[str, str]]:
    for line_before, line_after in changed_lines(old, new):
        yield from _replaced_quantities(line_before, line_after)
    for preceding, (before, after) in pairwise(word_diff(old, new)):
        # A capital within a sentence marks a name, such as a carrier or a weekday.
        names = all(text.istitle() and len(text.split()) <= _LONGEST_NAME for text in (before, after))
        if names and fold(before) != fold(after) and _WITHIN_A_SENTENCE.search(preceding.old):
            yield before.strip(), after.strip()


def _replaced_quantities(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Pairs each quantity that went with one that came: of the same unit if there is one, else the next."""
    gone, came = _quantities_only_in(old, new), _quantities_only_in(new, old)
    for before in gone:
        if came:
            after = next((each for each in came if _unit(each) == _unit(before)), came[0])
            came.remove(after)
            yield before, after


def _quantities_only_in(text: str, other: str) -> list[str]:
    found = _QUANTITY.findall(text)
    surplus = Counter(map(fold, found)) - Counter(map(fold, _QUANTITY.findall(other)))
    return [quantity for quantity in dict.fromkeys(found) if fold(quantity) in surplus][:MOST_FACTS]


def _unit(quantity: str) -> str:
    return re.sub(r"[\d.,]", "", fold(quantity))


def _located(facts: list[ReplacedFact], spec: AgentSpec, tests: Sequence[tuple[Test, Tally]]) -> Iterator[ReplacedFact]:
    articles = [(article, fold(f"{article.title}\n{article.body}")) for article in spec.articles]
    settings = [(setting_title(key), fold(setting_text(spec.settings, key))) for key in _WORDED_SETTINGS]
    expectations = [(test.name, tally, fold("\n".join(test.must_say + test.success_criteria))) for test, tally in tests]
    for fact in facts:
        phrase = fold(fact.old)
        expecting = [(name, tally) for name, tally, text in expectations if has_folded_phrase(text, phrase)]
        holding = [article for article, text in articles if has_folded_phrase(text, phrase)]
        yield fact.but(
            articles=tuple(article.title for article in holding),
            article_keys=tuple(article.key for article in holding),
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
                line = re.sub(rf"(?<!\w){words}(?!\w)", fact.new.replace("\\", r"\\"), line, flags=re.IGNORECASE)
        return line

    return test.but(
        must_say=tuple(map(updated, test.must_say)), success_criteria=tuple(map(updated, test.success_criteria))
    )
