"""Making up details that look like the real ones, and owe nothing to them but their shape."""

import string
from collections.abc import Callable, Iterator
from itertools import chain, count, permutations
from random import Random

import regex

from core.authoring.language import Language
from core.authoring.personal.details import Kind
from core.authoring.personal.replacing import key_of
from core.authoring.personal.vocabulary import is_female, look_up, names_in

_LOCALES = {"en": "en_GB", "fr": "fr_FR"}
_TRIES = 50
# Ranges that France, the United Kingdom and North America keep for fiction. "#" is any digit.
_FICTIONAL_PHONES = {
    r"(0|(00)?330?)\d{9}": "63998####",
    r"(0|(00)?440?)\d{10}": "7700900###",
    r"1?\d{10}": "2##55501##",
}
_PHONE_DIGITS = 9


class StandIns:
    """Seeded, so that the same texts always get the same stand-ins."""

    def __init__(self, language: Language, words_in_use: set[str]) -> None:
        from faker import Faker

        self._locale = _LOCALES[language]
        self._faker = Faker(self._locale)
        self._faker.seed_instance(0)
        self._random = Random(0)
        self._taken = set(words_in_use)
        self._names: dict[str, Iterator[str]] = {}
        self._digits_for: dict[str, str] = {}

    def make(self, kind: Kind, original: str) -> str:
        if kind in ("phone", "card"):
            return self._in_step(kind, original)
        makers: dict[Kind, Callable[[], str]] = {
            "name": lambda: self._name(original),
            "email": lambda: f"{self._faker.user_name()}@example.com",
            "street": self._street,
            "town": self._faker.city,
            "bank": lambda: self._bank(original),
            "birth": lambda: self._birth(original),
        }
        return self._unused(makers.get(kind, lambda: self._scrambled(original)))

    def _unused(self, make: Callable[[], str]) -> str:
        # When every short number is in use, a longer one will do.
        candidates = (make() + "0" * (tries // _TRIES) for tries in count())
        chosen = next(candidate for candidate in candidates if key_of(candidate) not in self._taken)
        self._taken.add(key_of(chosen))
        return chosen

    def _name(self, original: str) -> str:
        listing = "last_names"
        if look_up(original).given_name:
            listing = "first_names_female" if is_female(original) else "first_names_male"
        if listing not in self._names:
            pool = sorted(n for n in names_in(self._locale, listing) if n.isalpha() and not look_up(n).everyday)
            self._random.shuffle(pool)
            self._names[listing] = chain(
                pool, map("-".join, permutations(pool, 2)), map("-".join, permutations(pool, 3))
            )
        return next(self._names[listing])

    def _street(self) -> str:
        street = self._faker.street_name()
        return f"{self._random.randint(2, 98)} {street.title() if self._locale == 'en_GB' else street}"

    def _birth(self, original: str) -> str:
        day, month, year = (self._random.randint(1, 12), self._random.randint(1, 12), self._random.randint(1950, 1999))
        return f"{year}-{month:02}-{day:02}" if original[:4].isdigit() else f"{day:02}/{month:02}/{year}"

    def _bank(self, original: str) -> str:
        from stdnum import iban

        made = self._scrambled(original)
        if not iban.is_valid(original, check_country=False):
            return made
        return original[:2] + iban.calc_check_digits(original[:2] + made[2:]) + made[4:]

    def _scrambled(self, original: str) -> str:
        """A prefix such as "INV-" stays, if enough digits follow: the agent may know references by it."""
        prefix = regex.match(r"\p{L}{1,4}[_-]?(?=\d{3})|", original)
        kept = prefix.end() if prefix else 0
        return original[:kept] + "".join(map(self._like, original[kept:]))

    def _like(self, character: str) -> str:
        if character.isdigit():
            return self._random.choice("123456789")
        if character.isalpha():
            return self._random.choice(string.ascii_uppercase if character.isupper() else string.ascii_lowercase)
        return character

    def _in_step(self, kind: Kind, original: str) -> str:
        """A phone with and without its country code, or a card and its last four digits, stay the same one."""
        digits = regex.sub(r"\D", "", original)
        same = digits[-_PHONE_DIGITS:] if kind == "phone" else digits
        if same not in self._digits_for:
            made = self._unused(lambda: self._phone(digits) if kind == "phone" else self._card(digits))
            self._digits_for[same] = made
            if kind == "card":
                self._digits_for.setdefault(digits[-4:], made[-4:])
        tail = self._digits_for[same]
        written = iter(digits[: max(len(digits) - len(tail), 0)] + tail)
        return regex.sub(r"\d", lambda _: next(written), original) + "".join(written)

    def _phone(self, digits: str) -> str:
        shapes = (shape for form, shape in _FICTIONAL_PHONES.items() if regex.fullmatch(form, digits))
        return self._faker.numerify(next(shapes, "#" * (len(digits) - 2)))

    def _card(self, digits: str) -> str:
        from stdnum import luhn

        if len(digits) < 13:
            return self._scrambled(digits)
        # Payment providers keep this prefix for tests.
        body = self._faker.numerify("400000".ljust(len(digits) - 1, "#"))
        return f"{body}{luhn.calc_check_digit(body)}"
