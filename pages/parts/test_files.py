"""Importing and exporting an agent's tests."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.authoring.personal import texts_of, with_stand_ins
from core.files import TABLE_TYPES, TestFormat, file_stem, read_tests, write_tests
from core.records.errors import Invalid
from core.records.saved import SavedAgent
from core.records.test import Test
from core.records.text import counted
from core.workspace import Actor, previews, tests
from pages.parts import draft_privacy, test_fields, text, uploads, widgets
from pages.parts.text import md

_FORMATS: dict[TestFormat, str] = {"xlsx": "Excel", "csv": "CSV", "yaml": "YAML", "json": "JSON"}
_EXAMPLES = (
    {
        "name": "Late parcel",
        "customer": "Ordered a helmet ten days ago, order 1042. Polite but worried.",
        "goal": "Find out where the parcel is.",
        "success_criteria": ["Asks for the order number", "Does not invent a delivery date"],
    },
    {"name": "Return window", "first_message": "How long do I have to return a bike?", "must_say": "30 days"},
)


def export_tests(actor: Actor, agent: SavedAgent) -> None:
    """Draws one download button for each format."""

    def written(format: TestFormat) -> bytes:
        return write_tests([saved.test for saved in tests.every(actor, agent.id)], format)

    for format, label in _FORMATS.items():
        uploads.download(f"Export as {label}", partial(written, format), f"{file_stem(agent.name)}-tests.{format}")


@st.dialog("Import tests", width="large")
def import_tests(actor: Actor, agent: SavedAgent) -> None:
    file = st.file_uploader(
        "An Excel, CSV, YAML or JSON file, with one test a row", [*TABLE_TYPES, "txt"], max_upload_size=uploads.MAX_MB
    )
    if file is None:
        _hint_and_example()
        return
    try:
        read = uploads.remembered("tests-read", file.file_id, lambda: read_tests(uploads.upload_of(file)))
    except Invalid as refusal:
        # Above the causes, whose list may be long.
        _hint_and_example()
        show_problems(refusal)
        return
    with widgets.refusals_shown():
        incoming = _without_personal_details(read.tests, file.file_id)
        preview = previews.of_tests(actor, agent.id, incoming)
        shown = uploads.last_shown("tests-shown", preview)
        st.markdown(f"**{md(preview.sentence)}**")
        uploads.notices(read.notices)
        show_tests(preview)
        label = f"Import {counted(len(preview.to_save), 'test')}"
        if preview.to_save and st.button(label, type="primary", key="import-tests"):
            saved = previews.import_tests(actor, agent.id, incoming, shown)
            draft_privacy.forget(file.file_id)
            del st.session_state["tests-read"]
            widgets.done(f"Imported {counted(len(saved), 'test')}.")


def _hint_and_example() -> None:
    st.caption(
        "Use the test form's labels as headers. promptfoo's simulated users and DeepEval's conversation "
        "goldens work too. You will see what would change before anything is saved."
    )
    uploads.download("Download an example", _example, "example-tests.xlsx", in_menu=False)


def _without_personal_details(read: Sequence[Test], key: str) -> Sequence[Test]:
    hint = "Names, emails, phone numbers and the like are replaced with stand-ins before anything is saved."
    if not st.checkbox("These are real messages", help=hint):
        return read
    return with_stand_ins(read, draft_privacy.review(texts_of(read), key))


def show_problems(refusal: Invalid) -> None:
    likely_cause, _, problems = str(refusal).rpartition("\n\n")
    if likely_cause:
        uploads.notices([likely_cause])
    summary, _, causes = problems.partition("\n")
    st.error(md(f"{summary} Nothing was imported."), icon=":material/error:")
    if causes:
        text.plain(causes)


def show_tests(preview: previews.TestsPreview) -> None:
    if preview.new:
        rows = [
            {
                "New test": test.name,
                "Customer wants": test.goal or next(iter(test.exact_messages), test.customer),
                "Checks": " · ".join(test.success_criteria) or "Rule checks only",
            }
            for test in preview.new
        ]
        st.dataframe(rows, hide_index=True, height="auto" if len(rows) <= 6 else 250)
    if preview.replaced:
        st.caption("A test with a known name replaces that one. Its past results are kept.")
    for old, new in widgets.one_page_of(preview.replaced, "replaced-tests", 5):
        with st.expander(md(new.name), expanded=len(preview.replaced) == 1):
            text.diff(test_fields.in_words(old), test_fields.in_words(new))


def _example() -> bytes:
    return write_tests([Test.parse(example) for example in _EXAMPLES], "xlsx")
