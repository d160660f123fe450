"""An agent's language, however its name was written."""

import re

from core.records.text import fold

NAMES = {
    "en": "english anglais eng",
    "fr": "french francais fra fre",
    "de": "german deutsch allemand deu ger",
    "es": "spanish espanol espagnol spa",
    "it": "italian italiano ita",
    "pt": "portuguese portugues por",
    "nl": "dutch nederlands nld",
    "no": "norwegian norsk nb nn",
    "sv": "swedish svenska",
    "da": "danish dansk",
    "ru": "russian",
    "tr": "turkish turkce",
}
"""By code. The English name comes first."""

_CODES = {name: code for code, names in NAMES.items() for name in names.split()}


def language_code(language: str) -> str:
    """As in "de" for "de-AT", "German" or "Deutsch". A name that is not known stays a name."""
    name = re.split(r"[-_ (]", fold(language))[0] or "en"
    return _CODES.get(name, name)
