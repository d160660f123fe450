"""Temperaments, each a sentence that is added to a customer's description."""

from collections.abc import Collection

from core.authoring.language import Language

TEMPERAMENTS: dict[str, dict[Language, str]] = {
    "Impatient": {
        "en": "Impatient: writes curt messages, and objects to being asked anything twice.",
        "fr": "Manque de patience : écrit sèchement, et proteste si on lui redemande quelque chose.",
    },
    "Vague": {
        "en": "Vague: starts without saying what is wrong, and gives one detail at a time, only when asked.",
        "fr": "Reste vague : ne dit pas d'emblée ce qui ne va pas, et ne donne un détail que sur demande.",
    },
    "Typos": {
        "en": "Types in a hurry, with typos and no capitals, but gets numbers right.",
        "fr": "Tape vite, avec des fautes et sans majuscules, mais ne se trompe pas dans les numéros.",
    },
}


def temperaments_in(customer: str) -> list[str]:
    return [name for name, said in TEMPERAMENTS.items() if any(one in customer for one in said.values())]


def with_temperaments(customer: str, chosen: Collection[str], language: Language) -> str:
    """The description with exactly these temperaments. What a person typed stays as it is."""
    present = temperaments_in(customer)
    for name, said in TEMPERAMENTS.items():
        if name in chosen and name not in present:
            customer = f"{customer}\n{said[language]}" if customer else said[language]
        elif name not in chosen:
            for sentence in said.values():
                customer = customer.replace(f"\n{sentence}", "").replace(sentence, "")
    return customer
