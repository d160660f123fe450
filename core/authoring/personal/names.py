"""Finding people's names, by the words before them and by lists of names."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from core.authoring.personal.details import Found
from core.authoring.personal.vocabulary import Word, look_up
from core.records.text import fold

_MOST_WORDS = 4
_WORD = regex.compile(r"(?<![\w'’])(?:(?:[dlj]|qu)['’])?\K\p{L}[\p{L}\p{M}]+(?:-\p{L}+){0,3}(?!\d)|\b[OD]['’]\p{L}+")
_TITLES = "mr|mrs|ms|miss|mx|dr|mme|mlle|madame|monsieur"
_PARTICLES = {"de", "du", "le", "la", "van", "von", "der", "da", "di", "el", "al", "ben"}
_NOT_NAMES = regex.compile(
    rf"{_TITLES}|sir|madam|team|support|customer|client|bot|visa|paypal|amex|mastercard|january|february|march|april"
    r"|june|july|august|september|october|november|december|(mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|christmas|noel|avril|france|english|french|nom|prenom|tel|mail|email|svp|stp|pls|plz|thx|merci|bonjour"
    r"|cordialement|hi|ok"
)
# Each is matched backwards from the word in question, against folded text.
_SURE = regex.compile(
    rf"(?r)\b(?:(?:{_TITLES})\.?|m\.|(?:my|her|his|first|last|full) name(?: is|'s)?"
    r"|surname(?: is)?|name ?:|the name(?: of)?"
    r"|(?:m|s)'appelle|(?:mon|son) (?:pre)?nom(?: de famille)?(?: est|,? c'est)|au nom d[e']|(?:pre)?nom ?:)$"
)
_LIKELY = regex.compile(
    r"(?r)\b(?:hi|hello|hey|dear|thanks|thank you|regards|sincerely|cheers|best|i'?m|i am|this is|it'?s|under|ask for"
    r"|holder|passengers?"
    r"|(?:spoke|talked|speaking|chatting) (?:to|with)|wife|husband|partner|son|daughter|mum|mom|mother|dad|father"
    r"|friend|sister|brother|neighbou?r|colleague|bonjour|bonsoir|salut|chere?|merci|cordialement|cdlt?|a vous|je suis"
    r"|c'est|ici|femme|mari|fils|fille|mere|pere|amie?|soeur|frere|voisine?|collegue|titulaire)[ ,.:!-]{0,3}$"
)
_INTRODUCED = regex.compile(r"(?: \p{Lu}\p{L}+)? (?:here|speaking|à l['’]appareil)\b")
_A_THING = regex.compile(r"(?r)\b(?:the|an?|my|your|our|le|la|une?|mon|ma|votre)$")
_SENTENCE_START = regex.compile(r"(?r)(?:^|[.!?\n:])[\s\"«“(-]*$")


@dataclass(frozen=True)
class _Candidate:
    text: str
    start: int
    end: int
    known: Word

    @property
    def capital(self) -> bool:
        return self.text[0].isupper()

    @property
    def listed(self) -> bool:
        return self.known.given_name or self.known.surname

    @property
    def ruled_out(self) -> bool:
        return bool(_NOT_NAMES.fullmatch(fold(self.text)))


def names(text: str) -> Iterator[Found]:
    """Word by word, so that "Ms Hale" and "Jo Hale" get the same stand-in."""
    words = [_Candidate(m[0], m.start(), m.end(), look_up(m[0])) for m in _WORD.finditer(text)]
    at = 0
    while at < len(words):
        run = _side_by_side(text, words[at : at + _MOST_WORDS])
        before = text[max(run[0].start - 40, 0) : run[0].start]
        name = _name_starting(run, before, text[run[0].end : run[0].end + 40])
        yield from (Found("name", word.start, word.end) for word in name if not _is_particle(word, name))
        at += len(name) or 1


def _side_by_side(text: str, words: list[_Candidate]) -> list[_Candidate]:
    for count in range(1, len(words)):
        if not regex.fullmatch(r" (?:\p{Lu}\.? |d['’])?", text[words[count - 1].end : words[count].start]):
            return words[:count]
    return words


def _name_starting(run: list[_Candidate], before: str, after: str) -> list[_Candidate]:
    first, cue = run[0], fold(before)
    if first.ruled_out:
        return []
    name = [first]
    for word in run[1:]:
        if fold(word.text) not in _PARTICLES and not _goes_on(word, first):
            break
        name.append(word)
    while len(name) > 1 and fold(name[-1].text) in _PARTICLES:
        name.pop()
    if _SURE.search(cue):
        fits = _can_be_a_name(first) or (fold(first.text) in _PARTICLES and len(name) > 1)
    elif (_LIKELY.search(cue) or _INTRODUCED.match(after)) and _looks_like_a_name(first):
        fits = True
    else:
        fits = not _A_THING.search(cue) and _is_plainly_a_name(name, bool(_SENTENCE_START.search(before)))
    return name if fits else []


def _can_be_a_name(word: _Candidate) -> bool:
    if word.capital:
        return word.listed or not word.known.very_common
    return not word.known.everyday or (word.listed and not word.known.very_common)


def _looks_like_a_name(word: _Candidate) -> bool:
    if word.capital:
        shouted = word.text.isupper() and word.known.everyday
        return not shouted and (word.known.given_name or not word.known.uses)
    return word.known.given_name and not word.known.everyday


def _is_plainly_a_name(name: list[_Candidate], starts_sentence: bool) -> bool:
    first = name[0]
    with_surname = len(name) > 1 and (name[-1].listed or not name[-1].known.uses)
    if not first.known.given_name:
        unusual = not first.known.uses or (first.known.surname and not first.known.everyday)
        return first.capital and unusual and len(name) > 1 and name[-1].known.surname
    if first.known.everyday:
        return first.capital and with_surname and not (starts_sentence and first.known.very_common)
    if first.capital:
        return len(first.text) > 2 and (with_surname or not first.text.isupper())
    return with_surname and not name[-1].known.everyday


def _goes_on(word: _Candidate, first: _Candidate) -> bool:
    if word.ruled_out:
        return False
    if word.capital:
        return word.known.surname or not word.known.everyday
    return not first.capital and (not word.known.uses or (word.known.surname and not word.known.very_common))


def _is_particle(word: _Candidate, name: list[_Candidate]) -> bool:
    return fold(word.text) in _PARTICLES and word is not name[-1] and word.known.everyday
