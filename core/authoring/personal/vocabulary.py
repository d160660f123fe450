"""What is known of single words: Faker's lists of names, and how often pyspellchecker has seen a word."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from core.records.text import fold

_LOCALES = "en en_US en_GB en_IE en_IN en_NG en_PK fr_FR fr_BE fr_CA fr_DZ de_DE es_ES it_IT pt_BR pl_PL"
# Uses in the dictionaries' film subtitles: "Emily" has 14,000, "grace" 24,000 and "till" 305,000.
_EVERYDAY = 15_000
_VERY_COMMON = 250_000


@dataclass(frozen=True)
class Word:
    given_name: bool
    surname: bool
    uses: int

    @property
    def everyday(self) -> bool:
        return self.uses >= _EVERYDAY

    @property
    def very_common(self) -> bool:
        return self.uses >= _VERY_COMMON


def look_up(word: str) -> Word:
    """A double name, or a word with an apostrophe, is known by its first part."""
    whole = fold(word)
    first = whole.split("-")[0]
    uses = _uses()[whole] or _uses()[first] or ("'" in whole[:4] and whole[0] != "o") * _VERY_COMMON
    return Word(first in _folded("first_names"), first in _folded("last_names"), uses)


def is_female(name: str) -> bool:
    first = fold(name).split("-")[0]
    return sum(first in _folded("first_names_female", locale) for locale in _LOCALES.split()) > sum(
        first in _folded("first_names_male", locale) for locale in _LOCALES.split()
    )


def names_in(locale: str, listing: str) -> list[str]:
    return list(getattr(import_module(f"faker.providers.person.{locale}").Provider, listing, ()))


@cache
def _folded(listing: str, locales: str = _LOCALES) -> frozenset[str]:
    return frozenset(fold(name) for locale in locales.split() for name in names_in(locale, listing))


@cache
def _uses() -> Counter[str]:
    from spellchecker import SpellChecker

    uses: Counter[str] = Counter()
    for language in ("en", "fr"):
        for word, count in SpellChecker(language).word_frequency.items():
            key = word if word.isascii() else fold(word)
            uses[key] = max(uses[key], count)
    return uses
