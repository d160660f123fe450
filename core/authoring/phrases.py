"""Picking, from a text, a phrase that a right answer would repeat."""

import re
from collections.abc import Iterator
from itertools import pairwise

import regex

from core.records.text import fold, has_folded_phrase

_NUMBER = r"\d+(?:[.,\u00a0\u202f]\d+)*"
_UNIT = (
    r"(?:(?:working|business|calendar) )?(?:minutes?|hours?|days?|weeks?|months?|years?|feet|km|kg|cm|euros?|dollars?)"
    r"|pounds?|eur|usd|gbp|chf"
    r"|(?:heures?|jours?|semaines?|mois|ans?)(?: (?:ouvr[ée]s|ouvrables))?"
)
_TIME = r"\d\d?(?:(?:[:.]\d\d)? ?[ap]m|:\d\d|\s?h(?:\s?\d\d)?)\b"
_FIGURE = re.compile(
    rf"(?<![\w.,])(?:{_TIME}|(?:{_NUMBER}(?: (?:to|à) |[-–]))?{_NUMBER}\s?(?:(?:{_UNIT})\b|[€%$£]))|[€$£] ?{_NUMBER}",
    re.IGNORECASE,
)
_CONTACT = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+|(?<![\w+])\+?\d(?:[ .-]?\d){8,13}\b")
_QUOTED = re.compile(r'["“«]\s*([^"”»\n]{2,60}?)\s*["”»]')
_NOT_PROSE = re.compile(r"^#.*$|\]\([^)\s]*\)|https?://\S+", re.MULTILINE)
_WORD = regex.compile(r"(?<![\w'’-])\p{L}[\p{L}\p{M}]{2,24}(?![\w'’-])")


def figures_in(text: str) -> list[str]:
    """Times, periods, prices and shares, with their units."""
    return _FIGURE.findall(text)


def contacts_in(text: str) -> list[str]:
    return _CONTACT.findall(text)


def quoted_in(text: str) -> list[str]:
    return _QUOTED.findall(text)


def telling_phrase(text: str, language: str, not_in: str = "") -> str:
    """A figure if there is one, else a contact, else a pair of words. Empty if `not_in` has them all."""
    prose, whole, known = _NOT_PROSE.sub("\n", text), fold(text), fold(not_in)
    for phrase in _candidates(prose, language):
        if has_folded_phrase(whole, fold(phrase)) and not has_folded_phrase(known, fold(phrase)):
            return phrase
    return ""


def _candidates(prose: str, language: str) -> Iterator[str]:
    from core.knowledge.words import analyser_for, is_common

    yield from figures_in(prose)
    yield from contacts_in(prose)
    terms = analyser_for(language).terms
    words = [word for word in _WORD.finditer(prose) if not all(map(is_common, terms(word[0])))]
    pairs = [f"{a[0]} {b[0]}" for a, b in pairwise(words) if prose[a.end() : b.start()] == " "]
    # Longer words are more often the subject's own terms, which a reworded answer keeps.
    yield from sorted(pairs, key=len, reverse=True)
    yield from sorted((word[0] for word in words), key=len, reverse=True)
