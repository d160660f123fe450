"""How many marked personal details are replaced, and how much else is.

python -m tests.bench.personal_details [MARKED.txt] [--show]

A detail counts as replaced only if none of its telling words and numbers is left in the result.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from core.authoring.personal import Replacer, find_replacements
from core.authoring.personal.replacing import key_of, pieces_of

MARK = re.compile(r"\[(\w+):([^\]]+)\]")
# A stand-in may share these with its original.
SHAPE = {
    "com",
    "de",
    "du",
    "des",
    "la",
    "le",
    "dr",
    "rue",
    "avenue",
    "road",
    "lane",
    "gb",
    "fr",
    "inv",
    "cmd",
    "sav",
    "uk",
}


def measure(lines, show):
    marked, replaced, needless = Counter(), Counter(), 0
    for line in lines:
        text, marks = MARK.sub(r"\2", line), MARK.findall(line)
        found = find_replacements([text])
        blanked = Replacer(one.but(stand_in="…") for one in found)(text)
        outside = Counter(pieces_of(MARK.sub(" ", line)))
        left = Counter(pieces_of(blanked)) - outside
        for kind, detail in marks:
            gone = not (set(pieces_of(detail)) - SHAPE) & left.keys()
            marked[kind] += 1
            replaced[kind] += gone
            if show and not gone:
                print(f"  missed {detail!r}: {blanked}")
        for one in found:
            if not any(key_of(one.original) in key_of(d) or key_of(d) in key_of(one.original) for _, d in marks):
                needless += 1
                if show:
                    print(f"  needless {one.original!r}: {text}")
    by_kind = ", ".join(f"{kind} {replaced[kind]}/{count}" for kind, count in marked.items())
    return f"{replaced.total()}/{marked.total()} replaced ({by_kind}); {needless} needless in {len(lines)} messages"


if __name__ == "__main__":
    paths = [argument for argument in sys.argv[1:] if argument != "--show"]
    source = Path(paths[0]) if paths else Path(__file__).with_suffix(".txt")
    for section in source.read_text(encoding="utf-8").split("\n## ")[1:]:
        title, *lines = section.strip().splitlines()
        print(f"{title}: {measure(lines, '--show' in sys.argv)}")
