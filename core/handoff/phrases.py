"""Phrase lists: free, instant, and the same every time.

The built-in lists are phrases/NAME.LANGUAGE.txt. Every language's list applies to every chat, since
customers do not always write in the agent's. A line is one of:

    talk (to|with) [a] <person>     a phrase: (a choice), [optional], <a named choice>
    person = human|agent            a named choice
    ! travel agent                  words that never count, even inside a phrase

"..." stands for up to three words, "^" and "$" for the edges of a clause, "." for the edge of a sentence.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from core.handoff.wording import line_of, words
from core.records.text import has_phrase

ListName = Literal["requested", "dissatisfaction", "urgent", "small_talk", "new_request", "follow_up"]

LANGUAGES = ("en", "fr")

_FOLDER = Path(__file__).with_name("phrases")
_PIECE = re.compile(r"\.\.\.|<\w+>|[()\[\]|^$.]|[^()\[\]|^$.<]+")
_SYNTAX = {
    "(": "(?:",
    "[": "(?:",
    ")": ")",
    "]": ")?",
    "|": "|",
    "...": r"(?:\w+ ){0,3}",
    "^": "(?<=[.,] )",
    "$": "(?=[.,] )",
    ".": r"(?:(?<=\. )|(?=\. ))",
}
# These change no meaning, and can stand almost anywhere in a phrase.
_PADDING = frozenset(
    """please kindly just really very actually absolutely totally completely simply obviously clearly still
    even also already freaking fucking damn bloody directly vraiment juste totalement completement absolument
    simplement toujours franchement directement""".split()  # noqa: SIM905
)
# A negation, then only words that carry it on: "don't need to", "pas la peine de".
_NEGATED = re.compile(
    r" (?:not|never|without|no (?:need|longer)|pas|jamais|sans|inutile|plus besoin|veux plus|aucun besoin) "
    r"(?:(?:want|need|wish|like|have|having|asking|trying|looking|going|saying|say|think|mean|been|being|be"
    r"|to|for|that|a|de|la|peine|besoin|envie|que|necessaire|forcement|encore|ete|me) ){0,4}$"
)


@dataclass(frozen=True)
class PhraseList:
    phrases: re.Pattern[str]
    exceptions: re.Pattern[str]

    def found_in(self, text: str, extra: Sequence[str] = (), ignored: Sequence[str] = ()) -> bool:
        """`extra` and `ignored` are an agent's own phrases, taken word for word."""
        line = line_of(words(text))
        for phrase in filter(None, map(_literal, ignored)):
            line = line.replace(f" {phrase} ", " _ ")
        if any(_has_own(text, line, phrase) for phrase in extra):
            return True
        line = self.exceptions.sub("_ ", _unpadded(line))
        return any(not _negated(line, found.start()) for found in self.phrases.finditer(line))

    def left_of(self, text: str) -> list[str]:
        """The words of `text` that no phrase accounts for."""
        rest = self.phrases.sub("", _unpadded(line_of(words(text))))
        return [word for word in rest.split() if word not in ".,"]


def _has_own(text: str, line: str, phrase: str) -> bool:
    literal = _literal(phrase)
    if not literal.isascii() or not literal:
        # Emoji, and scripts without spaces, cannot be cut into words.
        return has_phrase(line if literal else text, literal or phrase)
    return any(not _negated(line, at.start() + 1) for at in re.finditer(re.escape(f" {literal} "), line))


@lru_cache(maxsize=4096)
def _literal(phrase: str) -> str:
    return line_of(words(phrase)).strip(" .,")


def _unpadded(line: str) -> str:
    return line_of([word for word in line.split() if word not in _PADDING])


def _negated(line: str, start: int) -> bool:
    return bool(_NEGATED.search(line, max(start - 80, 0), start))


def written(name: ListName, language: str) -> str:
    return (_FOLDER / f"{name}.{language}.txt").read_text(encoding="utf-8")


@cache
def built_in(name: ListName) -> PhraseList:
    phrases: list[str] = []
    exceptions: list[str] = []
    for language in LANGUAGES:
        choices: dict[str, str] = {}
        # An indented line continues the one above.
        for line in re.sub(r"\n +", " ", written(name, language)).splitlines():
            if line.startswith("!"):
                exceptions.append(_as_regex(line[1:], choices))
            elif " = " in line:
                choice, _, options = line.partition(" = ")
                choices[f"<{choice}>"] = f"(?:{_as_regex(options, choices)})"
            elif line and not line.startswith("#"):
                phrases.append(_as_regex(line, choices))
    return PhraseList(_any_of(phrases), _any_of(exceptions))


def _as_regex(phrase: str, choices: dict[str, str]) -> str:
    return "".join(
        choices[piece] if piece[0] == "<" else _SYNTAX.get(piece) or "".join(f"{w} " for w in words(piece))
        for piece in _PIECE.findall(phrase)
    )


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile(f"(?<= )(?:{'|'.join(patterns) or '(?!)'})")
