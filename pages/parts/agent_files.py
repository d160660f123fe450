"""A whole agent as a ZIP, in both directions."""

import streamlit as st

from core.files import file_stem, read_agent_zip, write_agent_zip
from core.records.agent import KIND_LABELS, AgentSettings
from core.records.errors import Invalid
from core.records.folder import AgentFolder
from core.records.saved import SavedAgent
from core.records.text import counted
from core.runs.edits import text_of
from core.workspace import Actor, agents, folders, previews
from core.workspace.samples import agent_named
from pages.parts import test_files, text, uploads, widgets
from pages.parts.screens import go
from pages.parts.text import md


def export_agent(actor: Actor, agent: SavedAgent) -> None:
    """Draws a download button."""
    uploads.download(
        "Export this agent",
        lambda: write_agent_zip(folders.export_agent(actor, agent.id)),
        f"{file_stem(agent.name)}.zip",
        in_menu=False,
    )


@st.dialog("Import an agent", width="large")
def import_agent(actor: Actor) -> None:
    file = st.file_uploader("A ZIP of the agent's folder", "zip", max_upload_size=uploads.MAX_MB)
    if file is None:
        st.caption(
            "Exporting an agent makes one, with the agent's settings, articles and tests. "
            "You will see what would change before anything is saved."
        )
        return
    try:
        read = uploads.remembered("agent-read", file.file_id, lambda: read_agent_zip(uploads.upload_of(file)))
    except Invalid as refusal:
        test_files.show_problems(refusal)
        return
    name = st.text_input("Import it as", read.spec.settings.name, max_chars=80, key=f"name-{file.file_id}")
    with widgets.refusals_shown():
        settings = AgentSettings.parse({**dict(read.spec.settings), "name": name})
        _preview(actor, read.but(spec=read.spec.but(settings=settings)))


def _preview(actor: Actor, folder: AgentFolder) -> None:
    preview, spec = previews.of_agent(actor, folder), folder.spec
    existing, shown = preview.existing, uploads.last_shown("agent-shown", preview)
    if existing and not preview.edits and not preview.tests.to_save:
        st.info(md(f'"{existing.name}" already matches this file. To make a copy, give it another name.'))
        return
    refused = bool(preview.to_approve) and not actor.person.can("admin")
    if preview.to_approve:
        lead = "Only an admin can import this, because of these:" if refused else "By importing, you approve these:"
        st.warning("\n- ".join([f"**{lead}**", *map(md, preview.to_approve)]), icon=":material/warning:")
    if existing:
        totals = f"**{md(preview.totals)}** " if preview.totals else ""
        exists = md(f'"{existing.name}" exists, and would change as shown below.')
        st.warning(f"{exists} {totals}To keep both, give another name.", icon=":material/warning:")
    articles = counted(len(spec.articles), "article")
    st.markdown(md(f"{KIND_LABELS[spec.settings.kind]}, with {articles}. {preview.tests.sentence}"))
    uploads.notices(folder.notices)
    if existing:
        held = agents.spec(actor, existing.id)
        for edit in widgets.one_page_of(preview.edits, "imported-edits", 5):
            with st.expander(md(f"{edit.how.capitalize()}: {edit.title}")):
                text.diff(text_of(edit, held), text_of(edit, spec))
    test_files.show_tests(preview.tests)
    if st.button("Update this agent" if existing else "Import", type="primary", key="import-agent", disabled=refused):
        imported = previews.import_agent(actor, folder, shown)
        widgets.say_next(f'Imported "{imported.agent}".')
        go("results", agent=agent_named(actor, imported.agent).id)
