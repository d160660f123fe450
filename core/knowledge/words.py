"""A text as the terms that keyword search compares."""

import threading
from collections.abc import Iterable
from functools import cache, lru_cache

import regex
import Stemmer
from bm25s import stopwords

from core.records.language import NAMES, language_code
from core.records.text import fold

# These scripts do not mark where words end, so each pair of characters stands for a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_PAIRS = regex.compile(rf"(?V1)(?=([{_UNSPACED}]{{2}}))|(?<![{_UNSPACED}])([{_UNSPACED}])(?![{_UNSPACED}])")
_SPACED = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+")
_JAPANESE_GRAMMAR = regex.compile(r"\p{Hiragana}+")

# What customers say whatever they ask about, and the published lists leave out.
_SMALL_TALK = {
    "en": "hello hi hey please thanks thank ok okay yes yeah sorry bye goodbye would could may might must "
    "cannot us let want need like know tell wonder wondering get got also really much many still today "
    "anything something anyone someone",
    "fr": "bonjour bonsoir salut merci beaucoup svp plaît oui non ok accord revoir comment pourquoi quand "
    "combien quoi quel quelle quels quelles ça cela cet cette si puis peut peux pouvez pourriez dois doit "
    "faut veux voudrais aimerais savoir dire faire fait être avoir plus très bien aussi tout aujourd hui",
    "de": "hallo guten bitte danke vielen dank ja nein ok tschüss wann warum wer möchte gern gerne gibt "
    "wissen sagen heute",
    "es": "hola buenos buenas gracias favor vale adiós puedo puede quiero quisiera saber decir cuánto hoy",
    "zh": "你好 您好 谢谢 请问 什么 怎么 如何 可以 我们 你们 是否 多少 为什 我想 我的",
}


class Analyser:
    """Thread-safe. A language without a stemmer or a list of common words simply does without."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._lock = threading.Lock()
        try:
            self._stemmer = Stemmer.Stemmer(code)
        except (KeyError, UnicodeError):
            self._stemmer = None
        self._common = frozenset(_words(f"{' '.join(_stop_words(code))} {_SMALL_TALK.get(code, '')}"))
        self._terms_of = lru_cache(maxsize=200_000)(self._analyse)
        self.numbers = {"": 0}
        """A number for each term that was ever indexed, so that an unchanged passage needs no new ones."""

    def terms(self, text: str) -> list[str]:
        # Most of what stands between two spaces has been seen before.
        return [term for chunk in text.split() for term in self._terms_of(chunk)]

    def numbered(self, text: str) -> list[int]:
        """Never empty, as bm25s cannot index a field in which nothing has a word."""
        terms = self.terms(text) or [""]
        with self._lock:
            return [self.numbers.setdefault(term, len(self.numbers)) for term in terms]

    def _analyse(self, chunk: str) -> tuple[str, ...]:
        return tuple(map(self._term, _words(chunk)))

    def _term(self, word: str) -> str:
        if word in self._common or _JAPANESE_GRAMMAR.fullmatch(word):
            return f"_{word}"
        if self._stemmer is None:
            return word
        with self._lock:
            stem: str = self._stemmer.stemWord(word)
            if self._code != "en":
                # Stemmers expect accents. Without them, an ending such as "-ées" comes off in two steps.
                stem = self._stemmer.stemWord(stem)
        # The French stemmer leaves the plural on "vélos" and "menus".
        return stem.removesuffix("s") if self._code == "fr" and len(stem) > 4 else stem


def is_common(term: str) -> bool:
    """Whether it is a word such as "how" or "the", which says nothing about the subject."""
    return term[0] == "_"


def words_in(terms: Iterable[str]) -> float:
    """About how many words these make: most pairs of characters straddle two words, or are part of one."""
    return sum(1 / 3 if _PAIRS.match(term) else 1 for term in terms)


def analyser_for(language: str) -> Analyser:
    return _analyser(language_code(language))


_analyser = cache(Analyser)


def _words(text: str) -> list[str]:
    folded = fold(text)
    return _SPACED.findall(folded) + [pair or alone for pair, alone in _PAIRS.findall(folded)]


def _stop_words(code: str) -> tuple[str, ...]:
    name = "en_plus" if code == "en" else NAMES.get(code, "none").split()[0]
    return tuple(getattr(stopwords, f"STOPWORDS_{name.upper()}", ()))
