"""The form for one test. Any screen can open it, filled in."""

from functools import partial

import streamlit as st

from core.authoring.exact import as_exact, parse_exact, without_model
from core.authoring.language import language_of
from core.authoring.temperaments import TEMPERAMENTS, temperaments_in, with_temperaments
from core.records.article import Article
from core.records.base import Json
from core.records.change import Edit
from core.records.errors import Invalid, Overtaken, RehearsalError
from core.records.saved import SavedAgent, SavedTest
from core.records.test import Test
from core.records.text import listed
from core.workspace import Actor, drafts, tests
from pages.parts import conflicts, draft_forms, draft_notices, test_fields, text, widgets
from pages.parts.draft_forms import Form
from pages.parts.screens import go, link
from pages.parts.text import md


def open_with(agent_id: str, values: Json, opened: SavedTest | None = None) -> None:
    """`values` are fields of `Test`, and need not be complete unless they update a saved test."""
    proposed = Test.parse(values) if opened and values != opened.test.model_dump() else None
    open_form(Form(agent_id, dict(values), opened, proposed=proposed))


def open_for_article(actor: Actor, agent_id: str, article: Article | Edit) -> None:
    proposal = drafts.for_article(actor, agent_id, article.key, article.title)
    open_form(Form(agent_id, proposal.values, note=proposal.origin))


def open_form(form: Form) -> None:
    form.exact = bool(form.values.get("script")) and not form.values.get("success_criteria")
    draft_forms.hand_over(form)
    go("tests", agent=form.agent_id, editing=form.id)


def draw(actor: Actor, agent: SavedAgent, form: Form) -> None:
    _follow_saved_test(actor, form)
    widgets.heading("Edit test" if form.opened else "New test", form.note or agent.name)
    _proposed_change(form)
    if not form.values and not tests.has_models(actor):
        form.exact = True
    above, problems = st.container(), widgets.Problems()
    form.ever_filled |= {name for name, value in form.values.items() if value}
    refused = set(form.refusal.fields) if isinstance(form.refusal, Invalid) else set()
    form.ever_filled |= refused
    fields = test_fields.Fields(form.values, form.key, problems, form.ever_filled, refused)
    form.keep(test_fields.draw(fields, exact=form.exact))
    with fields.under_customer:
        _temperaments(agent, form)
    with above:
        _what_it_needs(actor, agent, form)
    if _save_pressed(actor, form):
        form.refusal = _try_to_save(actor, form)
        # Drawn again, to open the sections that hold a refused field, or to offer the choice in a conflict.
        st.rerun()
    # These stay until the next Save, so that the form does not shift under the pointer.
    if form.refusal:
        with problems.shown():
            raise form.refusal
    elif form.warned_of:
        _warnings(actor, agent, form, form.warned_of)


def _follow_saved_test(actor: Actor, form: Form) -> None:
    """The browser's Back button may return to an untouched form long after it was opened."""
    if form.opened and not (form.has_work or form.proposed or form.conflict):
        saved = next((saved for saved in tests.every(actor, form.agent_id) if saved.id == form.opened.id), None)
        if saved and saved != form.opened:
            form.opened, form.untouched = saved, None
            form.refill(saved.test.model_dump())


def _save_pressed(actor: Actor, form: Form) -> bool:
    if form.conflict:
        mine, leave = test_fields.in_words(form.values), partial(_close, actor, form)
        return conflicts.keeps_mine(form.conflict, lambda saved: test_fields.in_words(saved.test), mine, form.id, leave)
    with st.container(horizontal=True):
        save, cancel = st.button("Save", type="primary"), st.button("Cancel")
    if cancel:
        _cancel(actor, form)
    return save


def _proposed_change(form: Form) -> None:
    if form.opened and form.proposed:
        with st.container(border=True, gap="xsmall"):
            st.markdown("**The form was filled in with this change.** Read it, then press Save.")
            text.diff(test_fields.in_words(form.opened.test), test_fields.in_words(form.proposed))


def _temperaments(agent: SavedAgent, form: Form) -> None:
    customer = form.values["customer"]
    present = temperaments_in(customer)
    chosen = st.pills(
        "Temperament",
        list(TEMPERAMENTS),
        selection_mode="multi",
        default=present,
        key=f"{form.key}-temperaments-{present}",
        label_visibility="collapsed",
    )
    if set(chosen) != set(present):
        language = language_of(f"{customer} {form.values['goal']}", agent.settings.language)
        form.refill({**form.values, "customer": with_temperaments(customer, chosen, language)})


def _what_it_needs(actor: Actor, agent: SavedAgent, form: Form) -> None:
    if tests.has_models(actor):
        return
    if tests.agent_lacks_model(actor, agent.id):
        _no_model(
            actor,
            form,
            "No model is connected, and this agent needs one to answer at all. Its tests can wait for one.",
            offer=False,
        )
    elif form.must_run_without_model and form.values["success_criteria"]:
        st.info(
            "Criteria need a model, so this test will be saved without them. They will be kept in a draft.",
            icon=":material/info:",
        )
    elif not form.exact or _asks_for_a_model(form.values):
        _no_model(actor, form, "No model is connected. It takes one to play a customer or to judge criteria.")
    else:
        said = "No model is connected, and this test needs none. One could play the customer and judge the answers."
        _no_model(actor, form, said, offer=False)


def _asks_for_a_model(typed: Json) -> bool:
    is_played = (typed["customer"] or typed["goal"]) and not typed["script"]
    return bool(is_played or typed["success_criteria"])


def _no_model(actor: Actor, form: Form, said: str, key: str = "early", *, offer: bool = True) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f":material/info: {said}", width="stretch")
        if offer and st.button("Use exact messages and required phrases", key=f"exact-{key}"):
            form.exact = form.must_run_without_model = True
            form.warned_of = form.refusal = None
            form.refill(as_exact(form.values))
        if actor.person.can("admin"):
            link("settings", "Connect a model", "power")
        else:
            st.caption("Connect a model: an admin can do so in Settings.", width="content")


def _try_to_save(actor: Actor, form: Form) -> RehearsalError | None:
    try:
        test, set_aside = _as_tests(actor, form)
        warned = tests.lacks_models(actor, form.agent_id, test) or tests.impossible_checks(actor, form.agent_id, test)
        if warned and form.warned_of != test:
            form.warned_of = test
            return None
        opened = form.conflict.theirs if form.conflict else form.opened
        saved = drafts.save_form(actor, form.agent_id, test, opened, form.draft_id, set_aside)
    except Overtaken as conflict:
        form.conflict, form.warned_of = conflict, test if warned else None
    except RehearsalError as refusal:
        return refusal
    else:
        draft_notices.advise_next(actor, form.agent_id, saved)
        widgets.say_next(f'Saved "{test.name}".')
        _close(actor, form)
    return None


def _as_tests(actor: Actor, form: Form) -> tuple[Test, Test | None]:
    """The test to save, and the fuller one that has to wait for a model."""
    if form.must_run_without_model and not tests.has_models(actor):
        return without_model(form.values)
    return (parse_exact if form.exact else Test.parse)(form.values), None


def _warnings(actor: Actor, agent: SavedAgent, form: Form, test: Test) -> None:
    if roles := tests.lacks_models(actor, agent.id, test):
        said = f"This test needs a model for the {listed([*roles])}, and will end in Error without one."
        _no_model(actor, form, said, "late", offer="agent" not in roles)
    for cause in tests.impossible_checks(actor, agent.id, test):
        st.warning(md(f"{cause} This test would end in Error."), icon=":material/warning:")
    button = "Keep mine" if form.conflict else "Save again"
    st.caption(f"Not saved yet. Change the test, or press {button} to keep it as it is.")


def _cancel(actor: Actor, form: Form) -> None:
    if form.has_work:
        draft_notices.confirm_discarding(form.name, lambda: draft_forms.forget(actor, form))
    else:
        _close(actor, form)


def _close(actor: Actor, form: Form) -> None:
    draft_forms.forget(actor, form)
    go("tests", agent=form.agent_id)
