"""The tools that an agent has: what its model is told of each, and what a test does in its place."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from core.records.agent import AgentSettings
from core.records.base import Json
from core.records.chat import Card
from core.records.language import language_code
from core.records.tools import Action, BuiltInTool, Form, Parameter


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    instead: str = ""
    """What did not happen, for the reader of a transcript."""
    result: str = "The request was accepted."
    """What the model is told when no result is stated."""
    card: Card | None = None
    action: Action | None = None
    searches: bool = False

    @property
    def definition(self) -> Json:
        """As Chat Completions takes it."""
        schema = {
            "type": "object",
            "properties": {
                name: {"type": each.type, "description": each.description} for name, each in self.parameters.items()
            },
            "required": [name for name, each in self.parameters.items() if each.required],
        }
        function = {"name": self.name, "description": self.description, "parameters": schema}
        return {"type": "function", "function": function}


def _optional(**descriptions: str) -> dict[str, Parameter]:
    return {name: Parameter(description=text, required=False) for name, text in descriptions.items()}


_FORM_SHOWN = "The form is now on the customer's screen. They have not filled it in yet."

_BUILT_IN: dict[BuiltInTool, Tool] = {
    "email_handoff": Tool(
        "email_handoff",
        "Pass the conversation to the support team, who will answer by email. This ends the chat.",
        _optional(reason="Why a person is needed", email="The customer's email address, if they gave it"),
        instead="No email, message or ticket was sent.",
        result="The conversation was passed to the team, who will answer by email.",
        card=Card(kind="handoff", title="Our team will answer you by email"),
    ),
    "live_chat": Tool(
        "live_chat",
        "Bring a person from the support team into this chat now. This ends your part in it.",
        _optional(reason="Why a person is needed"),
        instead="No live chat was requested.",
        result="A person was asked to join the chat.",
        card=Card(kind="handoff", title="A member of our team will join this chat"),
    ),
    "booking": Tool(
        "booking",
        "Show a booking card, on which the customer picks a time for an appointment or a call.",
        _optional(topic="What the appointment is for", time="When the customer would like it, if they said"),
        instead="No calendar was read and nothing was booked.",
        result="The booking card is now on the customer's screen. Nothing is booked until they pick a time.",
        card=Card(kind="booking", title="Book an appointment", fields=("Date", "Time")),
    ),
    "orders": Tool(
        "orders",
        "Look up one of the customer's orders, or start a return for it.",
        _optional(
            order_number="As the customer gave it",
            email="The email address used for the order, if they gave it",
            return_reason="Only to start a return: why the customer is sending it back",
        ),
        instead="No order was looked up and no return was sent.",
        result="The call went through, and gave no details of the order.",
    ),
    "lead_form": Tool(
        "lead_form",
        "Show a form on which the customer leaves their contact details, so that the team can get in touch.",
        _optional(topic="What the customer wants to be contacted about"),
        instead="Shown, never submitted: no lead, alert or webhook.",
        result=_FORM_SHOWN,
        card=Card(kind="form", title="Leave your contact details", fields=("Name", "Email", "Phone")),
    ),
    "web_search": Tool(
        "web_search",
        "Search the web for public information that the help articles do not have.",
        {"query": Parameter(description="What to search for")},
        instead="Not searched: no search service is set up. An admin can add one in Settings.",
        result="No search results are available.",
        searches=True,
    ),
}

_LANGUAGES = ("fr", "de", "es")
_CARD_WORDS = {
    "Our team will answer you by email": (
        "Notre équipe vous répondra par e-mail",
        "Unser Team antwortet Ihnen per E-Mail",
        "Nuestro equipo le responderá por correo",
    ),
    "A member of our team will join this chat": (
        "Un membre de notre équipe va rejoindre cette conversation",
        "Jemand aus unserem Team übernimmt diesen Chat",
        "Una persona de nuestro equipo se unirá a este chat",
    ),
    "Book an appointment": ("Prendre rendez-vous", "Termin buchen", "Reservar una cita"),
    "Leave your contact details": ("Laissez vos coordonnées", "Ihre Kontaktdaten", "Deje sus datos de contacto"),
    "Date": ("Date", "Datum", "Fecha"),
    "Time": ("Heure", "Uhrzeit", "Hora"),
    "Name": ("Nom", "Name", "Nombre"),
    "Email": ("E-mail", "E-Mail", "Correo"),
    "Phone": ("Téléphone", "Telefon", "Teléfono"),
}


def tools_of(settings: AgentSettings) -> dict[str, Tool]:
    tools = [
        *(_in_language(_BUILT_IN[name], language_code(settings.language)) for name in settings.tools),
        *map(_action, settings.actions),
        *map(_form, settings.forms),
    ]
    return {tool.name: tool for tool in tools}


def _in_language(tool: Tool, language: str) -> Tool:
    if tool.card is None or language not in _LANGUAGES:
        return tool
    column = _LANGUAGES.index(language)
    title, *fields = (_CARD_WORDS[words][column] for words in (tool.card.title, *tool.card.fields))
    return replace(tool, card=tool.card.but(title=title, fields=tuple(fields)))


def _action(action: Action) -> Tool:
    instead = "Not called: no request was sent."
    if action.client_side:
        instead = "Skipped: it would run in the visitor's browser."
    elif action.read_only:
        instead = "Not called. A test that allows read-only actions, and states no result, really calls it."
    return Tool(action.name, action.description, action.parameters, instead, action=action)


def _form(form: Form) -> Tool:
    title = form.title or form.name.replace("_", " ").capitalize()
    return Tool(
        form.name,
        f'Show the form "{title}", which asks for: {", ".join(form.fields)}. {form.description}'.strip(),
        instead="Shown, never submitted.",
        result=_FORM_SHOWN,
        card=Card(kind="form", title=title, fields=form.fields),
    )
