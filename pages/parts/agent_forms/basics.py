"""How an agent answers, and which of the built-in tools it has."""

import streamlit as st

from core.records.saved import SavedAgent
from core.records.tools import TOOL_LABELS
from core.workspace import Actor, secrets
from pages.parts.agent_forms import saving
from pages.parts.agent_forms.fields import Draft, Fields

BUILT_HERE = {"llm": "A model, following your instructions", "faq": "The best-matching article, with no model"}
_LANGUAGES = {
    "en": "English",
    "fr": "French",
    "de": "German",
    "es": "Spanish",
    "it": "Italian",
    "nl": "Dutch",
    "pt": "Portuguese",
}
_SEARCHES = {"keywords": "By keywords", "hybrid": "By keywords and meaning"}


def draw(actor: Actor, agent: SavedAgent) -> None:
    draft = Draft.of(actor, agent, "basics")
    fields, kind = draft.fields(actor, draft.opened.as_json()), draft.opened.kind
    left, right = st.columns([2, 1], gap="large")
    with right:
        if not draft.opened.runs_elsewhere:
            kind = fields.choice("kind", "Answers come from", BUILT_HERE)
        if kind == "llm":
            fields.line("model", "Model", "The workspace's model")
            hint = "Higher gives more varied answers. Some models take none."
            fields.number("temperature", "Temperature", "The model's own", hint, min_value=0.0, max_value=2.0, step=0.1)
        _finding(fields)
    with left:
        if kind in ("llm", "openai"):
            _briefing(fields, kind)
        else:
            st.caption(
                "This agent answers with the passage that best matches the message, so it takes no instructions."
                if kind == "faq"
                else "This bot keeps its own instructions. These settings apply to its reference articles."
            )
    saving.settings(actor, draft, fields.problems, lambda: fields.typed, "Save")


def _briefing(fields: Fields, kind: str) -> None:
    hint = "Sent as a system message. Leave it empty if the bot has its own." if kind == "openai" else None
    fields.lines("instructions", "Instructions", "You answer for a bicycle shop. Be brief and friendly.", hint, 290)
    example = "Never promise a refund before it is confirmed."
    fields.lines("guardrails", "Guardrails", example, "Rules that it must never break, one a line.", 140)


def _finding(fields: Fields) -> None:
    own = fields.given["language"]
    fields.choice("language", "Language", {own: own} | _LANGUAGES, "Of its articles and fixed messages.")
    hint = "Searching by meaning finds more. It downloads a small model once, unless you name one of your own."
    if fields.choice("search", "Finds articles", _SEARCHES, hint) == "hybrid":
        fields.line("embedding_model", "Embedding model", "The built-in one", "One of your model service's.")


def draw_tools(actor: Actor, agent: SavedAgent) -> None:
    draft = Draft.of(actor, agent, "tools")
    had = draft.opened.tools
    fields = draft.fields(actor, dict.fromkeys(had, True))
    columns = st.columns(3)
    for number, (name, label) in enumerate(TOOL_LABELS.items()):
        with columns[number // 2]:
            fields.switch(name, f"{label} :gray[({name})]")
    if fields.typed["web_search"] and not secrets.search_address(actor):
        st.caption("Web search is simulated until an admin sets up the search service in Settings.")
    # In the order that they had, so that saving without a change makes no version.
    chosen = [name for name in dict.fromkeys([*had, *TOOL_LABELS]) if fields.typed[name]]
    saving.settings(actor, draft, fields.problems, lambda: {"tools": chosen}, "Save tools")
