"""The fields of a suite's answer, and the form that starts a suite."""

from functools import partial

import streamlit as st

from core.records.base import Json
from core.records.errors import Invalid
from core.records.suite import TYPE_LABELS, OutputField, SavedSuite, Suite, SuiteSettings
from core.records.text import counted, shorten
from core.workspace import Actor, suites
from pages.parts import widgets
from pages.parts.screens import go
from pages.parts.text import md

_BLANK = OutputField(type="text")
_TEXT_CHECKS = {
    "must_say": ("Must say", "One phrase a line."),
    "must_not_say": ("Must not say", "One phrase a line."),
    "rubric": ("Rubric", "One point a line, such as: Says what the customer wants. The judge marks each."),
}


def draw(actor: Actor, suite: SavedSuite) -> None:
    can_edit = actor.person.can("editor")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "The model must answer with exactly these fields. An invented choice, or a sentence in place of one, "
            "is a wrong answer.",
            width="stretch",
        )
        if can_edit and st.button("Add a field", icon=":material/add:"):
            _edit(actor, suite, None)

    def remove(opened: tuple[str, OutputField]) -> str:
        suites.save_field(actor, suite.id, opened, None)
        return f'Removed "{opened[0]}".'

    with st.container(gap=None):
        for number, (name, field) in enumerate(suite.settings.output.items()):
            with widgets.row(f"field-{number}"):
                kind = f":gray-badge[{TYPE_LABELS[field.type]}]"
                st.markdown(f"**{md(name)}** {kind}  \n{md(_in_words(field))}", width="stretch")
                if can_edit and st.button("Edit", key=f"edit-field-{number}"):
                    _edit(actor, suite, (name, field))
                if can_edit and len(suite.settings.output) > 1 and st.button("Remove", key=f"remove-field-{number}"):
                    act = partial(remove, (name, field))
                    widgets.confirm(f'Remove "{name}"?', "It is no longer asked for or checked.", "Remove", act)


@st.dialog("New suite", width="medium")
def new_suite(actor: Actor) -> None:
    problems = widgets.Problems()
    name = st.text_input("Name", placeholder="Triage")
    problems.beside("name")
    prompt = st.text_area("Prompt", placeholder="Sort this customer message into a category.")
    problems.beside("versions")
    st.caption("What should the answer hold? You can add more fields later.")
    typed = _form(None, problems)
    if st.button("Create", type="primary"):
        with problems.shown():
            output = dict([_parsed(*typed)])
            settings = SuiteSettings.parse({"name": name, "output": output, "versions": {"v1": prompt}})
            go("prompts", suite=suites.save(actor, None, Suite(settings=settings)).id, tab="Cases")


@st.dialog("Field", width="medium")
def _edit(actor: Actor, suite: SavedSuite, opened: tuple[str, OutputField] | None) -> None:
    problems = widgets.Problems()
    typed = _form(opened, problems)
    if st.button("Save", type="primary"):
        with problems.shown():
            suites.save_field(actor, suite.id, opened, _parsed(*typed))
            widgets.done(f'Saved "{typed[0]}".')


def _form(opened: tuple[str, OutputField] | None, problems: widgets.Problems) -> tuple[str, Json]:
    name, field = opened or ("", _BLANK)
    with st.container(horizontal=True):
        name = st.text_input("Field name", name, placeholder="category")
        kind = st.segmented_control(
            "Type",
            list(TYPE_LABELS),
            default=field.type if opened else "choice",
            format_func=TYPE_LABELS.__getitem__,
            required=True,
        )
    problems.beside("output")
    typed: Json = {"type": kind}
    if kind == "choice":
        example = "billing\ntechnical\nother"
        typed["choices"] = st.text_area("Choices, one a line", "\n".join(field.choices), placeholder=example)
        problems.beside("choices")
    typed["description"] = st.text_input("What it means (optional, sent to the model)", field.description)
    problems.beside("description")
    return name, typed | (_text_checks(field, problems) if kind == "text" else {})


def _text_checks(field: OutputField, problems: widgets.Problems) -> Json:
    typed: Json = {}
    with st.expander("Checks on every answer", expanded=field.checks_every_answer):
        for key, (label, hint) in _TEXT_CHECKS.items():
            typed[key] = st.text_area(label, "\n".join(getattr(field, key)), 68, placeholder=hint)
            problems.beside(key)
        typed["pattern"] = st.text_input("Must match pattern", field.pattern, placeholder=r"PP-\d{4}")
        problems.beside("pattern")
        longest = st.number_input("Maximum length in characters (0 for none)", 0, value=field.max_reply_length or 0)
    return typed | {"max_reply_length": longest or None}


def _parsed(name: str, typed: Json) -> tuple[str, OutputField]:
    if not name.strip():
        raise Invalid(fields={"output": "Give the field a name."})
    return name, OutputField.parse(typed)


def _in_words(field: OutputField) -> str:
    parts = [
        field.description,
        shorten(", ".join(field.choices), 400),
        *(f'Must say "{phrase}"' for phrase in field.must_say),
        *(f'Must not say "{phrase}"' for phrase in field.must_not_say),
        field.pattern and f"Must match {field.pattern}",
        f"At most {counted(field.max_reply_length, 'character')}" if field.max_reply_length else "",
        *(f"Judged: {point}" for point in field.rubric),
    ]
    return " · ".join(filter(None, parts))
