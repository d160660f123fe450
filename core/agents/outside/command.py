"""The options of a pasted curl command. The text is only read: nothing is run, and no file is opened."""

import re
import shlex
from collections.abc import Iterator

from core.records.errors import Invalid

MOST_CHARACTERS = 50_000

_OPTIONS = {
    **dict.fromkeys(("-X", "--request"), "method"),
    **dict.fromkeys(("-H", "--header"), "header"),
    **dict.fromkeys(("-d", "--data", "--data-raw", "--data-binary", "--data-ascii", "--json"), "data"),
    **dict.fromkeys(("-F", "--form", "--data-urlencode"), "form"),
    **dict.fromkeys(("-u", "--user"), "user"),
    **dict.fromkeys(("-b", "--cookie"), "cookie"),
    **dict.fromkeys(("-A", "--user-agent", "-e", "--referer", "-o", "--output", "-x", "--proxy"), "other"),
    **dict.fromkeys(("-m", "--max-time", "--connect-timeout", "--retry", "-w", "--write-out"), "other"),
    "--url": "url",
}
_SHELL_VARIABLE = re.compile(r"\$([A-Z][A-Z0-9_]+)")


def read_command(command: str) -> dict[str, list[str]]:
    """The values given, by their kind: "url", "header", "data" and so on."""
    given: dict[str, list[str]] = {}
    for option, value in _options(command):
        given.setdefault(option, []).append(value)
    return given


def _options(command: str) -> Iterator[tuple[str, str]]:
    words = iter(_words(command))
    for word in words:
        if word in _OPTIONS:
            yield _OPTIONS[word], next(words, "")
        elif word.partition("=")[0] in _OPTIONS and word.startswith("--"):
            yield _OPTIONS[word.partition("=")[0]], word.partition("=")[2]
        elif word[:2] in _OPTIONS:
            yield _OPTIONS[word[:2]], word[2:]
        elif re.fullmatch(r"-[sSLkivN]+[XHd]", word):
            yield _OPTIONS[f"-{word[-1]}"], next(words, "")
        elif re.match(r"https?://", word):
            yield "url", word


def _words(command: str) -> list[str]:
    if len(command) > MOST_CHARACTERS:
        raise Invalid(f"The example is too long: at most {MOST_CHARACTERS:,} characters.")
    joined = re.sub(r"[\\^`][ \t]*\r?\n", " ", command).replace("\u00a0", " ")
    # Mail and word processors curl every quote. If straight ones remain, the curled ones are meant.
    if not re.search("['\"]", joined):
        joined = joined.translate(str.maketrans("‘’“”", "''\"\""))
    try:
        words = shlex.split(re.sub(r"(?<=\s)\$'((?:[^'\\]|\\.)*)'", _plainly_quoted, joined))
    except ValueError:
        raise Invalid("The example has a quote that is never closed. Paste the whole command.") from None
    if not {"curl", "curl.exe"} & set(words[:3]):
        raise Invalid('This is not a curl example: it should start with the word "curl".')
    return [_SHELL_VARIABLE.sub(r"${\1}", word) for word in words]


def _plainly_quoted(found: re.Match[str]) -> str:
    """Browsers write $'...' around a body that has an apostrophe."""
    return shlex.quote(re.sub(r"\\(['\\])", r"\1", found[1]))
