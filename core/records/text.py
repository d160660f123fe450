"""Cleaning and matching of text in any language."""

import re
import unicodedata
from collections.abc import Sequence

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# Accents, invisible characters, and the marks of Markdown emphasis.
_IGNORED = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff*`]")
_VARIANTS = {
    **dict.fromkeys("‘’‚‛ʼ′´", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‐‑‒–—−", "-"),
    **dict(zip("œæøłđı", ("oe", "ae", "o", "l", "d", "i"), strict=True)),
}
_VARIANT = re.compile(f"[{''.join(_VARIANTS)}]")
# Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean put no space at every word's edge.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_NUMBER_BEFORE = re.compile(r"\d[.,]$")
_NUMBER_AFTER = re.compile(r"[.,](?!00?(?!\d))\d")


def clean(text: str) -> str:
    """Replace what a database or a page cannot hold: NUL and lone surrogates."""
    return _UNSTORABLE.sub("\ufffd", text)


def fold(text: str) -> str:
    """The form in which texts are compared: without case, accents or typographic variants."""
    plain = _VARIANT.sub(lambda found: _VARIANTS[found[0]], text.casefold())
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", plain))
    return " ".join(unicodedata.normalize("NFC", bare).split())


def has_phrase(text: str, phrase: str) -> bool:
    """Whether `phrase` stands in `text` as whole words: "30 days" is not in "130 days"."""
    return has_folded_phrase(fold(text), fold(phrase))


def has_folded_phrase(text: str, phrase: str) -> bool:
    """`has_phrase` for callers that fold once and search often."""
    start = text.find(phrase) if phrase else -1
    while start >= 0:
        end = start + len(phrase)
        before, after = text[max(start - 2, 0) : start], text[end : end + 4]
        inside_word = _joined(before[-1:], phrase[0]) or _joined(phrase[-1], after[:1])
        inside_number = (phrase[0].isdigit() and _NUMBER_BEFORE.search(before)) or (
            phrase[-1].isdigit() and _NUMBER_AFTER.match(after)
        )
        if not inside_word and not inside_number:
            return True
        start = text.find(phrase, start + 1)
    return False


def _joined(left: str, right: str) -> bool:
    return all(char and unicodedata.category(char)[0] in "LNM" and not _UNSPACED.match(char) for char in (left, right))


def counted(number: int, noun: str, plural: str = "") -> str:
    """As in "1 test" and "2 tests"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], most: int | None = None) -> str:
    """As in "a, b and c", or "a, b and 7 more"."""
    if most and len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def shorten(text: str, length: int) -> str:
    """One line of at most `length` characters."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"
