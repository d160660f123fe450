"""Finding emails, and phone, card, bank and order numbers."""

from collections.abc import Iterator

import regex

from core.authoring.personal.details import Found, matches

_PHONE_REGIONS = ("FR", "GB", "US")
_ALONE = r"(?<![\w€$£]|[€$£] |\d[.,/:])"
# A figure that is followed by these is an amount, a count or a date.
_NO_UNIT = (
    r"(?!\w|[.,/:]\d| ?[€$£%]| (?i:euros?|eur|dollars?|usd|pounds?|gbp|km|kg|miles|points|items|units|days"
    r"|jours|articles|pi[eè]ces)\b)"
)
_LINK = (
    r"(?:[\s:#=.,*\"-]{1,4}+|\b(?i:number|num[eé]ro|num|no|nr|n[°º]|id|code"
    r"|is|was|it|['’]s|est|c['’]est|[eé]tait|la|le"
    r"|de|ref|r[eé]f[eé]rence|digits|chiffres|are|sont)){0,10}?"
)
_DIGITS = r"\d(?:[ .-]?\d)"
_REFERENCE = r"(?=[A-Za-z_-]{0,12}(?:\d[A-Za-z_-]{0,4}){3})[A-Za-z\d]{1,30}(?:[_-][A-Za-z\d]{1,30}){0,4}"

_EMAIL = regex.compile(
    r"(?P<email>(?<![\w.+-])[\w.+'-]{1,64}(?<!['.])(?:@| @ | ?[\[(]at[\])] ?)[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}"
    r"|\b(?:\w{1,30}(?:\.| dot | point )){0,3}\w{1,30} (?:at|arobase) \w{1,30}"
    r"(?: (?:dot|point) (?:com|co|uk|fr|net|org)\b){1,2}"
    r"|\b[\w.+-]{1,64}@\w{2,30})"
)
_IBAN = regex.compile(r"\b[A-Za-z]{2}\d{2}(?:[ -]?[A-Za-z\d]){11,30}\b")
_CARD = regex.compile(rf"{_ALONE}\d(?:[ -]?\d){{12,18}}(?!\d)")
_ANNOUNCED = regex.compile(
    rf"\b(?i:sort code|routing|iban|rib|bank account|compte bancaire|account|acct|compte){_LINK}"
    rf"(?P<bank>(?:[A-Z]{{2}})?{_DIGITS}{{5,30}}){_NO_UNIT}"
    rf"|\b(?:BIC|SWIFT){_LINK}(?P<bank>[A-Z]{{6}}[A-Z\d]{{2,5}})\b"
    rf"|\b(?i:card|carte|cb|visa|mastercard|amex){_LINK}(?P<card>{_DIGITS}{{3,18}}){_NO_UNIT}"
    rf"|(?:\b(?i:end(?:s|ing)(?: in| with)?|last (?:4|four)|(?:termin|fini)\w* par"
    rf"|derniers chiffres|cv[vc]2?|cryptogramme"
    rf"|security code|pin)|[*•xX]{{4}}){_LINK}(?P<card>\d{{3,4}}){_NO_UNIT}"
    rf"|\b(?i:phone|tel|t[eé]l[eé]phone|t[eé]l|mobile|cell|portable|gsm|whatsapp|fax){_LINK}"
    rf"(?P<phone>\+?\(?\d(?:[ .()-]{{0,2}}\d){{6,14}})"
    rf"|\b(?i:born(?: on)?|dob|date of birth|birth ?date|n[eé]e?|date de naissance){_LINK}"
    rf"(?P<birth>\d{{1,4}}[/.-]\d\d?[/.-]\d{{2,4}}|\d\d?\p{{L}}{{0,2}} \p{{L}}{{3,9}},? \d{{4}}"
    rf"|\p{{L}}{{3,9}} \d\d?\p{{L}}{{0,2}},? \d{{4}})"
)
_ORDER = regex.compile(
    r"(?:\b(?i:orders?|booking|reservation|confirmation|tracking|invoice|ticket|case|ref|reference|parcel|account"
    r"|customer|member(?:ship)?|policy|number|id|commandes?|cde|r[eé]servation|facture|dossier|colis|suivi|client"
    rf"|contrat|r[eé]f|num[eé]ro)\b|#|\b[Nn][°º]){_LINK}{_ALONE}"
    rf"(?P<order>\d{{3,4}}(?: \d{{3,4}}){{1,4}}|{_REFERENCE}){_NO_UNIT}"
    rf"(?:(?:,| and| or| et| ou)(?: also| aussi)? #?(?P<order>{_REFERENCE}){_NO_UNIT}){{0,9}}"
    rf"|\b(?i:id|code|reference|référence|number){_LINK}(?P<order>[A-Z]{{6}})\b(?! [A-Z]{{2}})"
    # The answer to "What is your order number?"
    rf"|(?m:^(?i:(?:yes|sure|oui),? )?(?i:it['’]?s |it is |c['’]est l[ea] )?(?P<order>\d{{4}})[.!]?$)"
)
_LOOKS_LIKE_ONE = regex.compile(
    rf"{_ALONE}(?P<order>(?:[A-Za-z\d]{{1,12}}[_-]){{0,3}}[A-Za-z\d]{{0,12}}\d{{5,30}}[A-Za-z\d]{{0,12}}(?:-\d{{1,12}}){{0,3}}"
    r"|[A-Z]{2,6}(?:-\d{3,6}){1,3}|(?:[a-z]{2,20}_){1,3}\d{2,12}|\d{3}-\d{2}-\d{4}|\d(?:[ -]?\d){11,30}"
    rf"|(?!\d+[A-Z]{{1,3}}\b)(?=[A-Z]{{0,29}}\d)(?=\d{{0,29}}[A-Z])[A-Z\d]{{6,30}}){_NO_UNIT}"
)
_DIALLED = regex.compile(
    rf"{_ALONE}(?P<phone>(?:\+|0)\d(?:[ .()-]{{0,2}}\d){{8,13}}|\(?\d{{3}}\)?[ .-]\d{{3}}[ .-]\d{{4}})(?![\d:])"
)
_DATE = regex.compile(r"\d{4}-\d\d-\d\d|\d\d[.-]\d\d[.-]\d{4}(?!\d)")


def emails(text: str) -> Iterator[Found]:
    return matches(_EMAIL, text)


def checksummed(text: str) -> Iterator[Found]:
    """IBANs and card numbers, which prove what they are."""
    from stdnum import iban, luhn

    for match in _IBAN.finditer(text):
        # The pattern runs on into the words that follow.
        ends = [word.end() for word in regex.finditer(r"\w+", match[0])]
        if end := next((end for end in ends if iban.is_valid(match[0][:end], check_country=False)), 0):
            yield Found("bank", match.start(), match.start() + end)
    for match in _CARD.finditer(text):
        if match[0][0] in "23456" and luhn.is_valid(regex.sub(r"\D", "", match[0])):
            yield Found("card", *match.span())


def announced(text: str) -> Iterator[Found]:
    """Numbers that the words before them explain, even if they are mistyped."""
    return matches(_ANNOUNCED, text)


def phones(text: str) -> Iterator[Found]:
    from phonenumbers import PhoneNumberMatcher

    if sum(map(str.isdigit, text)) < 9:
        return
    found = list(matches(_DIALLED, text))
    for region in _PHONE_REGIONS:
        found += [Found("phone", match.start, match.end) for match in PhoneNumberMatcher(text, region)]
    for one in found:
        written = text[one.start : one.end]
        # Ten bare digits are more often an order than a phone in North America.
        if not _DATE.match(written) and not regex.fullmatch(r"[1-9]\d*", written):
            yield one


def orders(text: str) -> Iterator[Found]:
    return matches(_ORDER, text)


def other_references(text: str) -> Iterator[Found]:
    return matches(_LOOKS_LIKE_ONE, text)
