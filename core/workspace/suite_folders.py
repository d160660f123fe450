"""Importing a prompt suite from a folder, and the samples in data/."""

from collections.abc import Sequence

from core.files.suites import read_suite_folder
from core.prompts import is_held_out
from core.records.base import Record, digest
from core.records.suite import Case, SavedSuite, Suite, SuiteSettings
from core.records.text import shorten
from core.store import suites as stored
from core.workspace import suites
from core.workspace.access import Actor, needs
from core.workspace.folders import Parts, note_import
from core.workspace.samples import Samples


class ImportedSuite(Record):
    suite: str
    changed: bool
    cases_changed: int
    versions_removed: tuple[str, ...]


@needs("editor")
def import_suite(actor: Actor, incoming: Suite, *, overwrite: bool = False) -> ImportedSuite:
    """All or nothing. Cases that exist only in the workspace stay."""
    suites.refuse_outside_schema(incoming.settings, incoming.cases)
    with actor.db.transaction():
        existing = suites.find(actor, incoming.settings.name)
        held = stored.at(actor.db, existing.id, existing.revision).cases if existing else ()
        before, arriving = ({case.key: case for case in cases} for cases in (held, incoming.cases))
        merged = Suite.parse({"settings": incoming.settings, "cases": list((before | arriving).values())})
        saved = suites.save(actor, existing.id if existing else None, merged, "the content")
        matched = [case for key, case in before.items() if key in arriving]
        current = _parts(existing.settings, matched) if existing else {}
        note_import(actor.db, saved.id, current, _parts(incoming.settings, incoming.cases), overwrite=overwrite)
    old_versions = existing.settings.versions if existing else {}
    return ImportedSuite(
        suite=saved.name,
        changed=not existing or saved.revision != existing.revision,
        cases_changed=sum(before.get(key) != case for key, case in arriving.items()),
        versions_removed=tuple(name for name in old_versions if name not in saved.settings.versions),
    )


SAMPLE_SUITES = Samples(
    "prompt suite",
    "suite.yaml",
    suites.find,
    suites.every,
    lambda actor, path: import_suite(actor, read_suite_folder(path).suite),
)


@needs("viewer")
def suite_named(actor: Actor, name: str) -> SavedSuite:
    return SAMPLE_SUITES.named(actor, name)


def _parts(settings: SuiteSettings, cases: Sequence[Case]) -> Parts:
    def named(case: Case) -> str:
        return "a held-out case" if is_held_out(case, settings.holdout) else f'the case "{shorten(case.input, 50)}"'

    written = settings.model_dump(mode="json", exclude_defaults=True, exclude={"name"})
    fields, versions = written.pop("output"), written.pop("versions")
    return {
        **{f"field/{name}": (f'the field "{name}"', digest(field)) for name, field in fields.items()},
        **{f"version/{name}": (f'the version "{name}"', digest(text)) for name, text in versions.items()},
        **{f"setting/{key}": (f"the {key.replace('_', ' ')}", digest(value)) for key, value in written.items()},
        **{f"case/{case.key}": (named(case), digest(case.model_dump(exclude_defaults=True))) for case in cases},
    }
