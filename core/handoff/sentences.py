"""Fixed sentences, in the agent's language."""

from typing import Literal

from core.records.language import language_code

Key = Literal["handing_over", "handed_over", "quote", "no_request"]

_SENTENCES: dict[str, dict[Key, str]] = {
    "en": {
        "handing_over": "I am passing this conversation to a person on our team, who will take it from here.",
        "handed_over": "A person on our team has this conversation and will answer you.",
        "quote": 'The customer wrote: "{}"',
        "no_request": "The customer has not said what they need.",
    },
    "fr": {
        "handing_over": "Je transmets cette conversation à une personne de notre équipe.",
        "handed_over": "Une personne de notre équipe a reçu cette conversation et va vous répondre.",
        "quote": "Le client a écrit : « {} »",
        "no_request": "Le client n'a pas dit ce qu'il souhaite.",
    },
    "de": {
        "handing_over": "Ich gebe dieses Gespräch an eine Person aus unserem Team weiter.",
        "handed_over": "Eine Person aus unserem Team hat dieses Gespräch und wird Ihnen antworten.",
        "quote": "Der Kunde schrieb: „{}“",
        "no_request": "Der Kunde hat sein Anliegen nicht genannt.",
    },
    "es": {
        "handing_over": "Paso esta conversación a una persona de nuestro equipo, que le atenderá.",
        "handed_over": "Una persona de nuestro equipo tiene esta conversación y le responderá.",
        "quote": "El cliente escribió: «{}»",
        "no_request": "El cliente no ha dicho qué necesita.",
    },
}


def sentence(key: Key, language: str) -> str:
    return _SENTENCES.get(language_code(language), _SENTENCES["en"])[key]
