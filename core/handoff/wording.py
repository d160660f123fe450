"""Messages in the plain form that phrase lists are matched on."""

import re

from core.records.text import fold

# Rules read the start and the end of a pasted document: that is where people say what they want.
LONGEST_READ = 4000


def _slips(word: str) -> list[str]:
    """Two letters swapped, or one missing from a word long enough to stay unmistakable."""
    places = range(1, len(word) - 1)
    swapped = [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in places]
    return swapped + [word[:at] + word[at + 1 :] for at in places if len(word) > 7]


_OFTEN_MISTYPED = ("human", "agent", "person", "someone", "operator", "supervisor", "representative", "conseiller")
_SPELLINGS = {
    **{slip: word for word in _OFTEN_MISTYPED for slip in _slips(word)},
    **dict.fromkeys(("can't", "cant", "cannot"), "can not"),
    **dict.fromkeys(("won't", "wont"), "will not"),
    **{
        verb + ending: f"{verb} not"
        for verb in ("do", "does", "did", "is", "are", "was", "have", "has", "could", "would", "should")
        for ending in ("n't", "nt")
    },
    **{word + s: f"{word} is" for word in ("that", "what", "there", "it", "who") for s in ("'s", "s")},
    "im": "i am",
    "youre": "you are",
    "ur": "your",
    "u": "you",
    "r": "are",
    "ive": "i have",
    "wanna": "want to",
    "gimme": "give me",
    "lemme": "let me",
    "an": "a",
    "some1": "someone",
    "cest": "ce est",
    "jai": "je ai",
    "cela": "ca",
    "quelquun": "quelqu un",
    "qqn": "quelqu un",
    **dict.fromkeys(("pls", "plz", "svp", "stp"), "please"),
    # Spoken French leaves it out, so the lists are spared both forms.
    "ne": "",
}
_ENDINGS = {"m": "am", "re": "are", "ll": "will", "d": "would", "ve": "have"}
_ELISIONS = {"j": "je", "d": "de", "l": "le", "c": "ce", "m": "me", "t": "te", "qu": "que", "n": ""}
_TOKEN = re.compile(
    r"[^\s@]{1,64}@[\w.-]*\w|https?://\S+|[a-z]{1,8}-\d[\w-]*"  # addresses, and references such as "ord-1042"
    r"|\w+(?:(?:'|(?<=\d)[.,](?=\d))\w+)*|[.!?,;:]| - "
)
_MARKS = {"!": ".", "?": ".", ";": ".", ":": ",", " - ": ",", "but": ",", "mais": ","}
_POLITE = re.compile(r"\bs'? ?il (?:vous|te) plait\b")
_REPEATED_MARKS = re.compile(r"[.,](?: [.,])+")


def words(text: str) -> list[str]:
    """Folded words with contractions spelt out. "." stands between sentences and "," between clauses."""
    if len(text) > LONGEST_READ:
        text = f"{text[: LONGEST_READ // 2]}\n{text[-LONGEST_READ // 2 :]}"
    folded = _POLITE.sub("please", fold(text.replace("\n", ". ")))
    return " ".join(map(_spelt_out, _TOKEN.findall(folded))).split()


def line_of(tokens: list[str]) -> str:
    """As in ". hello , where is it . ", where every word and mark has a space after it."""
    line = " ".join([".", *tokens, "."])
    return _REPEATED_MARKS.sub(lambda marks: "." if "." in marks[0] else ",", line) + " "


def _spelt_out(token: str) -> str:
    if token in _MARKS:
        return _MARKS[token]
    if token in _SPELLINGS:
        return _SPELLINGS[token]
    head, apostrophe, tail = token.partition("'")
    if not apostrophe:
        return _ELISIONS.get(token, token)
    return f"{_ELISIONS.get(head, head)} {_ENDINGS.get(tail) or _spelt_out(tail)}"
