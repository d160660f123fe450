"""The form for the triggers, with a preview of the saved chats that an edit would change."""

from functools import partial

import streamlit as st

from core.handoff import Triggers, sentence
from core.records.base import Json
from core.records.errors import Invalid
from core.records.handoff import TRIGGER_LABELS, HandoffSettings
from core.records.saved import SavedAgent
from core.records.text import counted, shorten
from core.workspace import Actor, agents, triggers
from core.workspace.triggers import Firing, Preview
from pages.parts import handoff_unchecked, model_calls, text, widgets
from pages.parts.handoff_editing import Editing
from pages.parts.text import md

_MAIN_SWITCH = "Hand chats off to a person"
_CHANGES_SHOWN = 50
_LABELS = {
    "scope": "What is in scope",
    "scope_examples": "Examples of requests in scope, one a line",
    "high_stakes": "Topics, one a line",
    "dissatisfaction": "Dissatisfied customer",
    "max_clarifications": "Clarifying questions allowed",
    "request_phrases": "More ways to ask for a person",
    "dissatisfaction_phrases": "More ways to reject an answer",
    "ignored_phrases": "Words to pass over",
    "message": "What the customer is told",
}


class _Form:
    """Draws fields, and gathers what is typed in them."""

    def __init__(self, opened: HandoffSettings, key: str, *, read_only: bool) -> None:
        self.opened, self.key, self.read_only = opened, key, read_only
        self.values: Json = {}
        self.problems = widgets.Problems()

    def switch(self, label: str, on: bool, about: str) -> bool:
        chosen = st.checkbox(
            f"**{label}**", on, key=f"{self.key}-{label}", disabled=self.read_only, persist_state="session"
        )
        st.caption(about)
        return chosen

    def refuse_empty(self, edited: HandoffSettings) -> None:
        """A trigger that is switched on with nothing written would be saved as off."""
        filled = {"scope": edited.has_scope, "high_stakes": bool(edited.high_stakes)}
        if empty := [field for field in filled if field in self.values and not filled[field]]:
            raise Invalid(fields=dict.fromkeys(empty, "Fill this in, or untick the trigger."))

    def area(self, field: str, example: str, hint: str | None = None) -> None:
        self.values[field] = st.text_area(
            _LABELS[field],
            _as_typed(getattr(self.opened, field)),
            key=f"{self.key}-{field}",
            placeholder=example,
            help=hint,
            persist_state="session",
            disabled=self.read_only,
        )
        self.problems.beside(field)


def draw(actor: Actor, agent: SavedAgent) -> None:
    editing = Editing.of(f"triggers-{agent.id}", agent.settings.handoff)
    opened = editing.opened
    form = _Form(opened or HandoffSettings(), editing.key, read_only=not actor.person.can("editor"))
    if agent.settings.runs_elsewhere:
        st.info("This bot decides on its own handoffs. These triggers apply only to chats that you upload or post.")
    top = st.container(horizontal=not editing.conflict, vertical_alignment="center")
    status, stored_chats = top.container().empty(), st.container()
    on = form.switch(
        _MAIN_SWITCH,
        opened is not None,
        "While this is on, a customer who asks for a person always gets one. The other triggers are up to you.",
    )
    if on:
        _fields(form, agent.settings.language)
    with top:
        button = partial(st.button, "Save", type="primary")
        mine = _in_words(form.values)
        save = editing.submitted(lambda: not form.read_only and button(), agent.settings.handoff, _saved_in_words, mine)
    with form.problems.shown():
        edited = HandoffSettings.parse(form.values) if on else None
        if edited and not triggers.model_in_use(actor):
            lacking = Triggers(edited, agent.settings.language).unchecked_without_model
            if lacking:
                st.warning(md(f"{lacking} Until then, tests end in Error, and the preview leaves this out."))
        if form.read_only:
            return
        changed = edited != opened
        status.markdown("**Your changes are not saved yet.**" if changed else "Changes apply once you save them.")
        with stored_chats:
            handoff_unchecked.offer_every_chat(actor, agent, unsaved=changed)
        with st.container(horizontal=True, vertical_alignment="center"):
            preview = st.button("Preview on saved chats")
            st.caption(model_calls.at_most(triggers.calls_to_preview(actor, agent.id, edited)))
        if (save or preview) and edited:
            form.refuse_empty(edited)
        if save:
            with editing.saving():
                before = agent.settings.but(handoff=editing.opened)
                agents.save_settings(actor, agent.id, before, before.but(handoff=edited))
            if changed:
                handoff_unchecked.note_triggers_saved(actor, agent)
            widgets.done("Saved the triggers.")
        # A list, as a script that a click has superseded can no longer write to the session.
        previews: list[Preview] = st.session_state.setdefault(f"{editing.key}-preview", [])
        if preview:
            with st.spinner("Replaying saved chats…"):
                previews[:] = [triggers.preview(actor, agent.id, edited)]
        if previews:
            _preview(previews[0], edited)
    # A save that succeeds draws the screen again, and never gets here.
    if save:
        status.markdown(":red[:material/error: Not saved. The reason is shown below.]")


def _as_typed(value: object) -> str:
    if isinstance(value, tuple):
        return "\n".join(value)
    return "on" if value is True else "" if value is None or value is False else str(value)


def _in_words(values: Json) -> str:
    lines = [
        f"{label.removesuffix(', one a line')}: {line}"
        for field, label in _LABELS.items()
        for line in _as_typed(values.get(field)).splitlines()
    ]
    return "\n".join([f"{_MAIN_SWITCH}: {'on' if values else 'off'}", *lines])


def _saved_in_words(settings: HandoffSettings | None) -> str:
    return _in_words(dict(settings or {}))


def _fields(form: _Form, language: str) -> None:
    saved = form.opened
    left, right = st.columns(2)
    with left.container(border=True):
        if form.switch("Out of scope", saved.has_scope, "The request is not one that this bot is for."):
            form.area("scope", "Orders, delivery, returns and products of the shop.")
            hint = "With 50 or more, varied like real requests, most cases are decided without a model."
            form.area("scope_examples", "Where is my parcel?", hint)
    with left.container(border=True):
        about = "The request, or the drafted reply, touches a topic for people only. Needs a model."
        if form.switch("High stakes", bool(saved.high_stakes), about):
            form.area("high_stakes", "legal action\nmedical advice")
    with right.container(border=True):
        about = 'The customer says that an answer is wrong or no help, as in "that\'s not what I asked".'
        form.values["dissatisfaction"] = form.switch(_LABELS["dissatisfaction"], saved.dissatisfaction, about)
    with right.container(border=True):
        allowed = saved.max_clarifications
        about = "The bot has asked what the customer means, and still cannot tell. Needs a model."
        if form.switch("Still unclear", allowed is not None, about):
            form.values["max_clarifications"] = st.number_input(
                _LABELS["max_clarifications"],
                0,
                5,
                1 if allowed is None else allowed,
                key=f"{form.key}-questions",
                persist_state="session",
                disabled=form.read_only,
            )
    with right.expander("Phrases, and what the customer is told"):
        st.caption("Common English and French phrases are built in. Add your own in any language, one a line.")
        form.area("request_phrases", "call me back")
        form.area("dissatisfaction_phrases", "try again")
        hint = "This switches off any phrase, built in or not, that uses these words."
        form.area("ignored_phrases", "live chat", hint)
        form.area("message", sentence("handing_over", language))


def _preview(preview: Preview, edited: HandoffSettings | None) -> None:
    if preview.of != edited:
        st.info("The triggers have changed since this preview. Preview again to bring it up to date.")
    if preview.errors:
        st.warning(md(f"{counted(len(preview.errors), 'chat')} could not be replayed. {preview.errors[0]}"))
    if not preview.replayed:
        st.info("There are no chats to compare. Run all tests, chat in the playground, or upload some.")
        return
    st.subheader(f"{len(preview.changed):,} of {counted(preview.replayed, 'chat')} would change", anchor=False)
    st.caption(
        "The latest saved chats and test chats as they were written, under the saved triggers and then under yours. "
        "Nothing has been saved."
    )
    for chat in preview.changed[:_CHANGES_SHOWN]:
        title = md(f"{'Test: ' * chat.is_test}{shorten(chat.title, 70)}")
        with st.expander(f"{title} &nbsp; :gray-badge[{_said(chat.before)}] → :blue-badge[{_said(chat.after)}]"):
            text.chat(chat.transcript)
    if (hidden := len(preview.changed) - _CHANGES_SHOWN) > 0:
        st.caption(f"And {hidden:,} more.")


def _said(firing: Firing | None) -> str:
    return f"{TRIGGER_LABELS[firing.trigger].capitalize()}, turn {firing.turn}" if firing else "No handoff"
