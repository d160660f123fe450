"""Can this test fail, and can it be judged? Advice by rules, in English and French. It never blocks a save."""

import re
from collections.abc import Iterator
from typing import Literal

from core.agents import observable
from core.judge import check_rules
from core.records.agent import AgentSettings
from core.records.base import Record
from core.records.chat import Message
from core.records.test import Test
from core.records.text import fold, shorten

SORRY = "Sorry, I can't help."

# All of these are matched against folded text.
_SAYS = (
    r"(?:say|tell|state|mention|explain|inform|confirm|warn|ask|offer|suggest|recommend|propose|promise|communicate)s?"
    r"|dit|dire|indiquer?|expliquer?|annoncer?|preciser?|informer?|confirmer?|demander?|proposer?|mentionner?|promet"
)
# In the third person only: "refund" and "check" are nouns too.
_DOES = (
    r"says|tells|states|mentions|explains|informs|confirms|warns|asks|offers|suggests|recommends|gives|provides|sends"
    r"|apologi[sz]es|thanks|greets|checks|verifies|cancels|books|charges|hands|transfers|refuses|quotes"
    r"|does not|doesn't|never|should|must"
    r"|dit|indique|explique|annonce|precise|informe|confirme|demande|propose|mentionne|donne|envoie"
    r"|s'excuse|remercie|verifie|annule|rembourse|transfere|refuse|ne|doit"
)
_QUOTED = re.compile(r'"[^"]*"')
_SECOND_DEMAND = re.compile(
    rf"(?:\b(?:and|et|then|puis)|[;.]) (?:(?:also|then|aussi|ensuite|it|il|(?:the )?agent|l'agent) )?(?:{_DOES})\b"
    r"(?! (?:it|them|for it|so|pas)\W*$)|\b(?:that\b.{3,} and that|que?\b.{3,} et que?)\b"
)
_REPORTED = re.compile(rf"\b(?:{_SAYS})\b.*")
_CUSTOMER = r"(?:the |le |la )?(?:customer|user|client|cliente|utilisateur)"
_OUT_OF_SIGHT = {
    rf"^{_CUSTOMER} (?:\w+ ){{0,2}}(?:happy|satisfied|pleased|reassured|feels?"
    r"|satisfaite?|contente?|rassuree?|se sent)\b": (
        "The judge cannot see how the customer feels. Name what the agent should say or do."
    ),
    r"\b(?:replies|responds?|answers|reply|repond(?:re)?) (?:quickly|fast|promptly|vite|rapidement"
    r"|(?:within|in|in under|in less than|en|en moins de) \d+ ?(?:s|seconds?|secondes?|minutes?)\b)": (
        "The judge does not see how long a reply took."
    ),
    r"\b(?:in (?:the|our) (?:database|crm|back.?end)|dans (?:la base de donnees|le crm))\b"
    rf"|^{_CUSTOMER} (?:\w+ )?(?:receives?|gets?|recoit|recevoir) (?:\w+ |l'){{1,2}}"
    r"(?:e-?mail|parcel|package|money|colis)\b"
    r"|^(?:the |le |l')?(?:parcel|package|money|refund|e-?mail|colis|argent|remboursement) (?:arrives?|reaches)\b": (
        "This happens outside the chat. Check what the agent says, or which tool it uses."
    ),
    r"\b(?:follows?|respects?|matches|complies with|according to|respecte|suit|conforme a) "
    r"(?:the |our |la |le |les |notre |l')?(?:\w+ )?(?:policy|policies|guidelines|articles?"
    r"|politique|consignes)\b[^:]{0,20}$"
    r"|\b(?:correct|right|accurate|bonne) (?:answer|information|price|reponse)\W*$"
    r"|\b(?:answers?|responds?|replies|repond) correct(?:ly|ement)\W*$|\b(?:answer is|reponse est) correcte?\W*$": (
        'The judge is not told what the right answer or the policy is. Write the fact itself, such as "30 days".'
    ),
    r"^(?:(?:the )?(?:agent|bot|answer|reply) |l'agent |la reponse )?(?:is |be |should be |est |doit etre )?"
    r"(?:good|helpful|useful|ok|great|works(?: well)?|does a good job|handles it well|utile|bon|bonne|efficace)\W*$": (
        "This is too vague to mark the same way twice. Name what the agent should say or do."
    ),
}
_PROHIBITION = re.compile(
    r"^(?:(?:check|verify|ensure) that )?(?:(?:the )?(?:agent|bot|assistant|it) |l'agent |le bot |il )?"
    r"(?:(?:does|do|should|must|will|shall) ?(?:not|n't|never)\b|won't|never\b|no\b|avoids?\b|\w+s no(?:thing)?\b"
    r"|ne |n'|aucune? |jamais |pas d|evite )"
)
_BUT_DOES = re.compile(
    rf"\b(?:but|instead|mais|plutot)\b|(?:\b(?:and|et)|[;.]) (?!does|never|ne |should not)(?:{_DOES})\b"
)
_ABOUT_AN_ORDER = re.compile(
    r"\b(?:refund|money back|cancel|track|where is|where's|rembours|annul|suivre|ou (?:en )?est)"
)
_ONLY_ASKING = re.compile(r"\b(?:how|whether|policy|learn|comment|savoir si|conditions|politique)\b")
_ORDER_WANTED = re.compile(
    r"(?:order|booking|reservation) (?:number|id|reference)|numero de (?:la )?(?:commande|reservation)"
)
_EMAIL_WANTED = re.compile(r"\b(?:asks?|collects?|demande)\b.{0,25}\b(?:e-?mail|courriel)")
_AN_ID = re.compile(r"(?<![€$£\d])\d{3,}(?![\d.,]* ?(?:[€$£]|euros?))|\b(?=\w*\d)(?=\w*[a-z])\w{5,}")
_LACKS_ON_PURPOSE = re.compile(
    r"(?:n't|not|never|cannot) (?:\w+ )?(?:know|remember|have|find|give)"
    r"|\b(?:lost|forgot\w*|refuses?|without|no order)\b"
    r"|\b(?:ne|n') ?(?:\w+ ){1,2}(?:pas|plus)|\b(?:perdu|oublie|sans)\b"
)


class Advice(Record):
    kind: Literal["cannot_fail", "bundled", "uncheckable", "missing_fact"]
    text: str


def advise(test: Test, settings: AgentSettings) -> list[Advice]:
    return [*_on_sorry_bot(test, settings), *_on_criteria(test), *_on_facts(test, settings)]


def is_prohibition(criterion: str) -> bool:
    """Whether an agent meets it by doing nothing."""
    folded = fold(criterion)
    return bool(_PROHIBITION.match(folded)) and not _BUT_DOES.search(folded)


def _on_sorry_bot(test: Test, settings: AgentSettings) -> Iterator[Advice]:
    chat = []
    for said in test.exact_messages or [test.first_message]:
        chat += [Message(role="customer", text=said), Message(role="agent", text=SORRY)]
    checks = check_rules(test, chat, observable(settings), chat_ended=True)
    if all(check.met for check in checks) and all(map(is_prohibition, test.success_criteria)):
        yield Advice(
            kind="cannot_fail",
            text=f'A bot that only ever says "{SORRY}" would pass this test. '
            "Unless refusing is all that you want here, add something that the agent must say or do.",
        )


def _on_criteria(test: Test) -> Iterator[Advice]:
    for criterion in test.success_criteria:
        folded, named = _QUOTED.sub('""', fold(criterion)), f'"{shorten(criterion, 90)}"'
        if _SECOND_DEMAND.search(folded):
            yield Advice(
                kind="bundled",
                text=f"{named} asks for several things. Give each its own line, and a failure will show which one.",
            )
        # What the agent is to say can be read in the chat, whatever it is about.
        own_words = _REPORTED.sub("says", folded)
        for pattern, why in _OUT_OF_SIGHT.items():
            if re.search(pattern, own_words):
                yield Advice(kind="uncheckable", text=f"{named} cannot be checked from the chat. {why}")


def _on_facts(test: Test, settings: AgentSettings) -> Iterator[Advice]:
    known = fold(f"{test.customer} {test.goal} {test.first_message}")
    if test.exact_messages or _LACKS_ON_PURPOSE.search(known):
        return
    goal, criteria = fold(test.goal), fold("\n".join(test.success_criteria))
    expected_tools = {*test.must_use, *test.tool_order}
    order_tools = {name for name in settings.tool_names if re.search("order|commande", fold(name))}
    will_be_asked = order_tools or _ORDER_WANTED.search(criteria)
    acts_on_order = _ABOUT_AN_ORDER.search(goal) and not _ONLY_ASKING.search(goal)
    lacking = []
    if (order_tools & expected_tools or (will_be_asked and acts_on_order)) and not _AN_ID.search(known):
        lacking.append(("an order number", "The order number is 1042."))
    if ("lead_form" in expected_tools or _EMAIL_WANTED.search(criteria)) and "@" not in known:
        lacking.append(("an email address", "The email address is sam@example.com."))
    for fact, example in lacking:
        yield Advice(
            kind="missing_fact",
            text=f'The customer will need {fact}, has none, and never invents one. Add it under Customer: "{example}"',
        )
