"""Putting stand-ins wherever their originals stand, however those are spelt."""

from collections.abc import Iterable
from functools import lru_cache

import regex

from core.authoring.personal.details import Replacement
from core.authoring.personal.vocabulary import look_up
from core.records.text import fold

# Letters and digits come apart, so that "jo_hale92" holds "Hale". Scripts without spaces go by the character.
_PIECE = regex.compile(
    r"(?V1)[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]+|\p{N}+"
)
_FAR_APART = regex.compile(r"[^\p{L}\p{M}\p{N}]{4}")
_PREFIX = regex.compile(r"^\p{L}+[_-]?(?=\d)")
_NO_YEAR = regex.compile(r"(?!(?:19|20)\d\d$)\d{4,}")
_LONG_NUMBER = 7
_folded = lru_cache(maxsize=50_000)(fold)


def pieces_of(text: str) -> list[str]:
    return [_folded(piece) for piece in _PIECE.findall(text)]


def key_of(text: str) -> str:
    """The same for "06 12 34 56 78" and "0612345678", and for "Élodie" and "ELODIE"."""
    return "".join(pieces_of(text))


def whole_pieces(text: str, start: int, end: int) -> tuple[int, int]:
    """This stretch, widened so that it cuts no word or number in two. Only whole ones are replaced."""
    while start > 0 and _PIECE.fullmatch(text[start - 1 : start + 1]):
        start -= 1
    while end < len(text) and _PIECE.fullmatch(text[end - 1 : end + 1]):
        end += 1
    return start, end


def bare_number(reference: str) -> str:
    """The "48213" of "ORD-48213", which people also write alone. Empty if there is none."""
    number = _PREFIX.sub("", reference)
    return number if number != reference and _NO_YEAR.fullmatch(number) else ""


class Replacer:
    """Call it on each text. It makes one pass, so a stand-in is never replaced in its turn."""

    def __init__(self, replacements: Iterable[Replacement]) -> None:
        given = list(replacements)
        implied = [
            one.but(original=number, stand_in=_PREFIX.sub("", one.stand_in))
            for one in given
            if (number := bare_number(one.original))
        ]
        self._by_key: dict[str, list[Replacement]] = {}
        for replacement in (*implied, *given):
            self._by_key.setdefault(key_of(replacement.original), []).append(replacement)
        self._beginnings = {key[:end] for key in self._by_key for end in range(1, len(key) + 1)}

    def __call__(self, text: str) -> str:
        pieces = list(_PIECE.finditer(text))
        written, done = [], 0
        for at, piece in enumerate(pieces):
            if piece.start() >= done and (longest := self._longest(text, pieces, at)):
                end, replacement = longest
                start = piece.start()
                # "+33 6…" and "(415) 555…" start before their first digit.
                if not (sign := replacement.original[0]).isalnum() and text.endswith(sign, done, start):
                    start -= 1
                written += [text[done:start], replacement.stand_in]
                done = end
        return "".join([*written, text[done:]])

    def _longest(self, text: str, pieces: list[regex.Match[str]], first: int) -> tuple[int, Replacement] | None:
        key, longest = "", None
        for at in range(first, len(pieces)):
            key += _folded(pieces[at][0])
            if key not in self._beginnings:
                break
            for replacement in self._by_key.get(key, ()):
                if is_the_same(text[pieces[first].start() : pieces[at].end()], replacement):
                    longest = pieces[at].end(), replacement
        return longest


def is_the_same(written: str, replacement: Replacement) -> bool:
    """For a text that has the same key as the replacement's original."""
    original = replacement.original
    # A customer called Will does not make every "will" a name.
    if written.isalpha() and written.islower() and original[0].isupper() and look_up(written).everyday:
        return False
    if _FAR_APART.search(fold(written)):
        return fold(written) in fold(original)
    spacing_is_free = sum(map(str.isdigit, written)) >= _LONG_NUMBER or (
        replacement.kind == "postcode" and not key_of(written).isdigit()
    )
    return spacing_is_free or pieces_of(written) == pieces_of(original)
