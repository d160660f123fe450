"""Finding postal addresses, as they are written in English and in French."""

from collections.abc import Iterator

import regex

from core.authoring.personal.details import Found, matches

_WORD = r"\p{L}[\p{L}'’-]{0,30}"
_CAPITAL = r"\p{Lu}[\p{L}'’-]{1,30}"
# In a line without capitals, these show where a street's name has ended, or that it is none.
_GRAMMAR = (
    r"(?i:a|à|au|an|and|at|by|days?|et|est|for|from|hours?|in|is|je|mais|merci|miles?|minutes?|my|of|on|ou|par|please"
    r"|pour|stp|svp|thanks|the|to|weeks?|with|avec|dans|depuis|car|code|que|qui)\b"
)
_FLAT = r"(?i:flat|apt\.?|apartment|unit|suite|appartement|appt\.?|b[aâ]t(?:iment)?\.?) ?#?\w{1,4}\b"
_ENGLISH_STREET = (
    rf"\d{{1,5}}[A-Za-z]?,? (?:(?:(?!{_GRAMMAR})(?:{_WORD}|\d{{1,3}}(?:st|nd|rd|th))\.? ){{1,3}}"
    r"(?i:street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd|crescent|terrace|gardens|parkway|highway|mews)"
    rf"|(?:{_CAPITAL}\.? |[NSEW]\.? ){{1,3}}"
    r"(?i:drive|dr|close|court|ct|way|place|pl|square|sq|grove|hill|park|row|walk|circle|trail|green|view|rise))\b"
    r"(?: [NS][EW]\b)?"
)
_FRENCH_WAY = r"rue|avenue|av\.?|boulevard|bd|impasse|all[eé]e|chemin|route|quai|chauss[eé]e|faubourg|r[eé]sidence"
_PARTICLES = r"(?:(?i:de|du|des|la|le|les) |[dlDL]['’]){0,2}"
_FRENCH_NAME = rf"{_PARTICLES}(?:{_CAPITAL}(?: {_PARTICLES}{_CAPITAL}){{0,3}}|\d\d? {_WORD}(?: \d{{4}}\b)?)"
_FRENCH_STREET = (
    rf"\d{{1,4}} ?(?i:bis|ter|[ab])?,? (?i:{_FRENCH_WAY}|place|cours|square|passage) "
    rf"(?:{_FRENCH_NAME}|{_PARTICLES}(?!{_GRAMMAR}){_WORD}(?: (?!{_GRAMMAR}){_WORD})?)"
    rf"|(?i:{_FRENCH_WAY}|lieu-dit) {_FRENCH_NAME}(?: \d{{1,3}}\b)?"
)
_LETTERED_CODE = r"(?i:[A-Z]{1,2}\d[A-Z\d]? ?\d(?!am|pm|th|st|nd|rd)[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b"
_CODE = rf"(?:{_LETTERED_CODE}|\d{{5}}(?:-\d{{4}})?\b|\d\d \d{{3}}\b|\d{{4}}\b)"
_TOWN = rf"(?!(?i:{_GRAMMAR}|I['’])|[A-Z]{{2}}\b){_CAPITAL}(?: (?![A-Z]{{2}}\b){_CAPITAL})?\b"
_GAP = r"(?:,? |,?\n|, ?| - )"

_ADDRESS = regex.compile(
    rf"\b(?P<street>(?:{_FLAT},? )?(?:{_ENGLISH_STREET}|{_FRENCH_STREET}"
    rf"|(?i:p\.?o\.? box|bp) \d{{1,6}})(?:,? {_FLAT})?)"
    rf"(?:{_GAP}(?:à )?(?P<postcode>{_CODE})(?: (?P<town>{_TOWN}|(?<=\d{{5}} )(?!{_GRAMMAR}){_WORD}))?"
    rf"|{_GAP}(?:in |à )?(?P<town>{_TOWN})(?:{_GAP}[A-Z]{{2}}\b)?(?:{_GAP}(?P<postcode>{_CODE}))?)?"
    rf"|\b(?i:zip(?: ?code)?|post(?:al)? ?code|code postal|cp)(?: is| est(?: le)?)?[ :]{{1,3}}(?P<postcode>{_CODE})"
    rf"|\b(?P<postcode>{_LETTERED_CODE})"
)


def addresses(text: str) -> Iterator[Found]:
    return matches(_ADDRESS, text)
