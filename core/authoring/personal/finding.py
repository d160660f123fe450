"""One list of replacements for any number of texts."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

import regex

from core.authoring.language import language_of
from core.authoring.personal import numbers
from core.authoring.personal.addresses import addresses
from core.authoring.personal.details import Found, Kind, Replacement
from core.authoring.personal.names import names
from core.authoring.personal.replacing import bare_number, is_the_same, key_of, pieces_of, whole_pieces
from core.authoring.personal.stand_ins import StandIns
from core.authoring.personal.vocabulary import look_up
from core.files.speakers import role_of

# The surest first. Each sees the text without what the earlier ones took.
_FINDERS = (
    numbers.emails,
    numbers.checksummed,
    numbers.announced,
    numbers.phones,
    addresses,
    numbers.orders,
    numbers.other_references,
    names,
)
_TAKEN = "\ufffc"


def find_replacements(
    texts: Iterable[str], speakers: Sequence[str] = (), also: Sequence[str] = ()
) -> list[Replacement]:
    """`speakers` are a chat's labels, which may be names. `also` is what a person says was missed."""
    distinct = list(dict.fromkeys(texts))
    words = {piece for text in distinct for piece in pieces_of(text)}
    details = [detail for text in distinct for detail in _details_in(text)]
    hinted = [name for name in _names_hinted_at(details, speakers) if set(pieces_of(name)) <= words]
    details += [("name", name) for name in hinted]
    # "48213" follows "ORD-48213", and needs no stand-in of its own.
    implied = {bare_number(original) for _, original in details}
    details = [detail for detail in details if detail[1] not in implied]
    # Whole cards come before their last four digits, and additions last, so that they change no other stand-in.
    details.sort(key=lambda detail: detail[0] == "card" and len(detail[1]) <= 4)
    details += [(_kind_of(text), text.strip()) for text in also if key_of(text)]
    in_use = words | {key_of(original) for _, original in details}
    return list(_replacements(details, StandIns(language_of(" ".join(distinct[:200])), in_use)))


def _replacements(details: list[tuple[Kind, str]], stand_ins: StandIns) -> Iterator[Replacement]:
    """Spellings of one detail share a stand-in. Each that the earlier ones would not replace is listed too."""
    by_key: dict[str, list[Replacement]] = {}
    for kind, original in dict.fromkeys(details):
        spellings = by_key.setdefault(key_of(original), [])
        if not any(is_the_same(original, known) for known in spellings):
            stand_in = spellings[0].stand_in if spellings else stand_ins.make(kind, original)
            spellings.append(Replacement(kind=kind, original=original, stand_in=stand_in))
            yield spellings[-1]


def _details_in(text: str) -> list[tuple[Kind, str]]:
    """In the order in which they stand."""
    text = regex.sub(r"[^\S\n]+", " ", unicodedata.normalize("NFC", text))
    left, details = list(text), []
    for finder in _FINDERS:
        widened = (Found(kind, *whole_pieces(text, start, end)) for kind, start, end in finder("".join(left)))
        for found in sorted(widened, key=lambda found: (found.start, -found.end)):
            if _TAKEN not in left[found.start : found.end]:
                left[found.start : found.end] = _TAKEN * (found.end - found.start)
                details.append(found)
    return [(kind, text[start:end]) for kind, start, end in sorted(details, key=lambda found: found.start)]


def _names_hinted_at(details: list[tuple[Kind, str]], speakers: Sequence[str]) -> Iterator[str]:
    for label in speakers:
        yield from (word.title() for word in regex.findall(r"\p{L}{2,}", label) if _could_be_a_name(word))
    for kind, original in details:
        if kind == "email":
            for word in regex.findall(r"\p{L}{3,}", original.split("@")[0]):
                known = look_up(word)
                if known.given_name or known.surname or not known.uses:
                    yield word.title()


def _could_be_a_name(word: str) -> bool:
    known = look_up(word)
    return not role_of(word) and (not known.everyday or (word[0].isupper() and (known.given_name or known.surname)))


def _kind_of(text: str) -> Kind:
    if found := [kind for kind, original in _details_in(text) if original == text.strip()]:
        return found[0]
    return "order" if any(map(str.isdigit, text)) else "name"
