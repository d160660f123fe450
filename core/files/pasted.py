"""A chat as people paste it: "Customer: …" and "Agent: …", or names, with or without times."""

import re
from collections import Counter
from dataclasses import dataclass

from core.files.limits import MAX_PASTED_CHARACTERS
from core.files.speakers import Role, role_of
from core.records.base import Record
from core.records.chat import Message
from core.records.errors import Invalid
from core.records.text import clean, fold

_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"
_CLOCK = r"\d{1,2}[:h]\d{2}(?::\d{2})?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
_TIME = rf"[\[(]?(?:{_DATE}[,T\s]{{1,3}})?{_CLOCK}Z?[\])]?"
_LABEL = r"[*_\[#]{0,3}(?P<label>[^\W\d_][\w'’.@ ()-]{0,50}?)[*_\]]{0,3}"
_LINE = re.compile(
    rf"[\s>•\u200e-]{{0,8}}(?P<before>{_TIME}[\s|–-]{{0,4}})?{_LABEL}(?P<after>[\s,·|–-]{{1,4}}{_TIME})?"
    r"(?:\s{0,3}(?P<colon>[:：>\t]|(?<=\])\s|\s[-–—]\s)(?!//)(?:\*\*|__)?(?P<text>.*)|\s*)"
)
_NAME_PARTICLES = {"de", "du", "la", "le", "van", "von", "der", "da", "di", "from"}
# Words that start a line inside a message, as in "Order: 1042".
_FIELD = re.compile(
    r"\b(orders?|e-?mail|mail|phone|tel|address|name|number|id|note|ps|nb|total|price|date|status|ref|reference"
    r"|subject|steps?|options?|items?|tracking|important|example|tip|link|reason|amount|size|hours|commande"
    r"|telephone|adresse|nom|numero|prix|statut|objet|etape|remarque|montant|motif|attention)\b"
)
_OFFER_TO_HELP = re.compile(
    r"(can|may) (i|we) (help|assist)|what can (i|we) do for|welcome to|thanks?( you)? for (contact|reach)"
    r"|(puis-je|pouvons-nous|je peux) (vous|t')|que puis-je faire pour|bienvenue|merci de nous avoir"
)


class PastedChat(Record):
    transcript: tuple[Message, ...]
    speakers: dict[str, Role]
    """Each label as typed, with the side that it was taken for."""


@dataclass(frozen=True)
class _Opening:
    """A line that may start a message."""

    label: str
    text: str
    timed: bool


def read_pasted_chat(text: str, customer: str = "") -> PastedChat:
    """`customer` is one of the speakers, for when names alone were taken the wrong way round."""
    if len(text) > MAX_PASTED_CHARACTERS:
        raise Invalid(f"This chat is too long: the limit is {MAX_PASTED_CHARACTERS:,} characters.")
    lines = clean(text).splitlines()
    openings = [_opening(line) for line in lines]
    speakers = _speakers([opening for opening in openings if opening])
    said: list[tuple[str, list[str]]] = []
    for line, opening in zip(lines, openings, strict=True):
        if opening and opening.label in speakers:
            said.append((opening.label, [opening.text.rstrip()]))
        elif said and not re.fullmatch(_TIME, line.strip()):
            said[-1][1].append(line.rstrip())
    texts = [(label, text) for label, parts in said if (text := "\n".join(parts).strip())]
    if not texts:
        raise Invalid(
            'No messages were found. Start each one with who wrote it, as in "Customer: Hello" and '
            '"Agent: How can I help?".'
        )
    roles = _roles(texts, customer)
    return PastedChat(transcript=tuple(Message(role=roles[label], text=text) for label, text in texts), speakers=roles)


def _opening(line: str) -> _Opening | None:
    if not (found := _LINE.fullmatch(line)):
        return None
    label, timed = found["label"].strip(), bool(found["before"] or found["after"])
    words = re.findall(r"[^\W\d_][\w'’.@-]*", re.sub(r"\(.*", "", label))
    is_name = all(not word[0].islower() or word in _NAME_PARTICLES for word in words)
    is_role = role_of(label) is not None and (is_name or len(words) <= 2)
    if len(words) > 4 or _FIELD.search(fold(label)) or not (is_name or is_role or len(words) == 1):
        return None
    # A label on a line of its own could as well be a short message, such as "Thanks".
    if not (found["colon"] or timed or (is_role and len(words) == 1 and len(label) > 3)):
        return None
    return _Opening(label, found["text"] or "", timed)


def _speakers(openings: list[_Opening]) -> set[str]:
    """The labels that are people, and not words before a colon."""
    if openings and openings[0].timed and len(timed := {one.label for one in openings if one.timed}) > 1:
        return timed
    counts = Counter(opening.label for opening in openings)
    by_role = {label for label in counts if role_of(label)}
    # "A:" and "C:" may be items of a list, in a chat whose speakers have longer labels.
    if len({role_of(label) for label in by_role if len(label) > 1}) == 2:
        by_role = {label for label in by_role if len(label) > 1}
    sides = len({role_of(label) for label in by_role})
    names = [label for label, _ in counts.most_common() if not role_of(label)]
    regulars = [label for label in names if counts[label] > 1] if sides < 2 else _taking_over(openings)
    return {*by_role, *names[: 2 - sides], *regulars}


def _taking_over(openings: list[_Opening]) -> list[str]:
    """Names that come in after the bot, and then answer the customer."""
    follows: dict[str, list[Role | None]] = {}
    side = None
    for opening in openings:
        if role := role_of(opening.label):
            side = role
        else:
            follows.setdefault(opening.label, []).append(side)
    return [label for label, sides in follows.items() if sides[0] == "agent" and "customer" in sides]


def _roles(texts: list[tuple[str, str]], customer: str) -> dict[str, Role]:
    first_words = dict(reversed(texts))
    labels = list(dict.fromkeys(label for label, _ in texts))
    if customer in labels:
        return {label: "customer" if label == customer else "agent" for label in labels}
    stated = {label: role_of(label) for label in labels}
    if "customer" not in stated.values():
        names = [label for label in labels if not stated[label]]
        asking = [label for label in names if not _OFFER_TO_HELP.search(fold(first_words[label]))]
        stated |= dict.fromkeys((asking or names)[:1], "customer")
    return {label: role or "agent" for label, role in stated.items()}
