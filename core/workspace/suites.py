"""Prompt suites: their fields, versions and cases."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.prompts import is_held_out, leaking_versions
from core.records.base import Json
from core.records.errors import Conflict, Invalid
from core.records.suite import Case, OutputField, SavedSuite, Suite, SuiteSettings
from core.records.text import counted, fold, listed, shorten
from core.store import suites
from core.workspace.access import Actor, needs


@dataclass(frozen=True)
class Cases:
    """What may be shown of a suite's cases."""

    working: list[Case]
    held_out: int
    left_out: dict[str, str]
    """Why some working cases are not scored, by key."""


@needs("viewer")
def every(actor: Actor) -> list[SavedSuite]:
    return suites.current(actor.db)


@needs("viewer")
def get(actor: Actor, suite_id: str) -> SavedSuite:
    return suites.get(actor.db, suite_id)


@needs("viewer")
def find(actor: Actor, name: str) -> SavedSuite | None:
    return next((saved for saved in suites.current(actor.db) if fold(saved.name) == fold(name)), None)


@needs("viewer")
def cases(actor: Actor, suite_id: str) -> Cases:
    suite = _current(actor, suite_id)
    settings = suite.settings
    working = [case for case in suite.cases if not is_held_out(case, settings.holdout)]
    leaks = leaking_versions(settings, settings.versions, working)
    left_out = {key: f"It also stands in {listed(versions)}." for key, versions in leaks.items()}
    left_out |= {case.key: cause for case in working if (cause := settings.why_unusable(case))}
    return Cases(working, len(suite.cases) - len(working), left_out)


@needs("editor")
def working_among(actor: Actor, suite_id: str, incoming: Sequence[Case]) -> list[Case]:
    """Those that would not be held out, were they saved."""
    suite = _current(actor, suite_id)
    marked = _keeping_marks(incoming, {case.key: case for case in suite.cases})
    return [case for case in marked if not is_held_out(case, suite.settings.holdout)]


@needs("editor")
def export(actor: Actor, suite_id: str) -> Suite:
    """The only way to see held-out cases, so it is logged."""
    suite = _current(actor, suite_id)
    actor.log(f'exported the prompt suite "{suite.settings.name}", with any held-out cases')
    return suite


@needs("editor")
def save(actor: Actor, suite_id: str | None, new: Suite, what: str = "") -> SavedSuite:
    """Every change comes through here. It makes a revision only if something differs. No id makes a new suite."""
    with actor.db.transaction():
        saved = suites.get(actor.db, suite_id) if suite_id else None
        if saved and _same(_current(actor, saved.id), new):
            return saved
        if (twin := find(actor, new.settings.name)) and twin.id != suite_id:
            raise Invalid(fields={"name": "Another prompt suite has this name."})
        actor.log(f'{f"changed {what} of" if saved else "created"} the prompt suite "{new.settings.name}"')
        return suites.save(actor.db, saved, new, actor.person.name)


@needs("editor")
def save_settings(actor: Actor, suite_id: str, opened: SuiteSettings, edited: Json) -> SavedSuite:
    """Applies what differs from `opened`, which the form started from, and keeps other people's changes."""
    with actor.db.transaction():
        now, wanted = suites.get(actor.db, suite_id).settings, SuiteSettings.parse({**dict(opened), **edited})
        changes = {name: value for name, value in wanted if value != getattr(opened, name)}
        for name, value in changes.items():
            if getattr(now, name) not in (getattr(opened, name), value):
                raise Conflict(f"Someone else changed the {name.replace('_', ' ')} meanwhile. Nothing was saved.")
        return _with(actor, suite_id, "the settings", changes)


@needs("editor")
def save_field(
    actor: Actor, suite_id: str, opened: tuple[str, OutputField] | None, edited: tuple[str, OutputField] | None
) -> SavedSuite:
    """Adds a field (no `opened`), replaces one, or removes one (no `edited`). Cases follow a new name."""
    with actor.db.transaction():
        suite = _current(actor, suite_id)
        fields = list(suite.settings.output.items())
        if opened and opened not in fields:
            raise Conflict(f'Someone else changed or removed "{opened[0]}" meanwhile. Nothing was saved.')
        if edited and any(other[0] == edited[0].strip() for other in fields if other != opened):
            raise Invalid(fields={"output": "Another field has this name."})
        kept = [edited if field == opened else field for field in fields] if opened else [*fields, edited]
        renamed = [_renamed(c, opened[0], edited[0].strip()) for c in suite.cases] if opened and edited else None
        return _with(actor, suite_id, "the fields", {"output": dict(filter(None, kept))}, renamed)


@needs("editor")
def add_version(actor: Actor, suite_id: str, prompt: str) -> str:
    """Returns its name. The dashboard never rewrites a version or reuses its number, so a name keeps its meaning."""
    with actor.db.transaction():
        settings, used = suites.get(actor.db, suite_id).settings, suites.version_names(actor.db, suite_id)
        numbers = [int(name[1:]) for name in used if name[0] == "v" and name[1:].isdecimal()]
        name = f"v{max([*numbers, len(settings.versions)]) + 1}"
        versions = SuiteSettings.parse({**dict(settings), "versions": {name: prompt}}).versions
        if versions[name] == settings.versions[settings.last_version]:
            raise Invalid(fields={"versions": f"This is the same as {settings.last_version}."})
        _with(actor, suite_id, "the prompt", {"versions": settings.versions | versions})
        return name


@needs("editor")
def version_since(actor: Actor, suite_id: str, opened: dict[str, str]) -> str:
    """The newest version, if it is none of those `opened`: an edit of them would leave out its changes."""
    settings = suites.get(actor.db, suite_id).settings
    return "" if settings.versions[settings.last_version] in opened.values() else settings.last_version


@needs("editor")
def remove_version(actor: Actor, suite_id: str, name: str) -> None:
    """Its results stay."""
    with actor.db.transaction():
        versions = suites.get(actor.db, suite_id).settings.versions
        _with(actor, suite_id, "the prompt", {"versions": {n: p for n, p in versions.items() if n != name}})


@needs("editor")
def save_cases(actor: Actor, suite_id: str, put: Sequence[Case], replaced: Sequence[Case] = ()) -> str:
    """`put` are added, or take the place of those with the same input. `replaced` go. Returns what was done."""
    with actor.db.transaction():
        suite = _current(actor, suite_id)
        settings, before = suite.settings, {case.key: case for case in suite.cases}
        if stale := [case for case in replaced if before.get(case.key) != case]:
            raise Conflict(f'Someone else changed "{shorten(stale[0].input, 60)}" meanwhile. Nothing was saved.')
        refuse_outside_schema(settings, put)
        gone = {case.key for case in replaced}
        after = {key: case for key, case in before.items() if key not in gone}
        after |= {case.key: case for case in _keeping_marks(put, before)}
        _with(actor, suite_id, "the cases", {}, list(after.values()))
    changed = [case for key, case in after.items() if before.get(key) != case]
    hidden = sum(is_held_out(case, settings.holdout) for case in changed)
    # A case is known by its input, so rewording one cannot be told from removing it and adding another.
    fewer = max(len(before) - len(after), 0)
    said = f"{counted(len(changed), 'case')} new or changed" + f", of which {hidden:,} held out" * bool(hidden)
    return said + f"; {fewer:,} fewer than before" * bool(fewer) + "."


@needs("editor")
def case_with_input(actor: Actor, suite_id: str, message: str) -> Case | None:
    """Of a held-out case, only that it is one."""
    suite, asked = _current(actor, suite_id), Case.parse({"input": message})
    case = _same_input(suite, asked)
    return asked.but(holdout=True) if case and is_held_out(case, suite.settings.holdout) else case


@needs("editor")
def keep_answer(actor: Actor, suite_id: str, typed: Case, opened: Case | None) -> str:
    """Adds a message that was tried, or updates `opened`, its `case_with_input`. What was not shown of that stays."""
    with actor.db.transaction():
        if case_with_input(actor, suite_id, typed.input) != opened:
            raise Conflict("Someone else added or changed this case meanwhile. Nothing was saved.")
        held = _same_input(_current(actor, suite_id), typed) or typed
        unseen = held.expected if opened and opened.holdout else {}
        # It has been seen, so it can no longer serve as a held-out case.
        save_cases(actor, suite_id, [held.but(expected=unseen | typed.expected, holdout=False)])
    return "Updated the case." if opened else "Added the case."


@needs("editor")
def delete(actor: Actor, suite_id: str) -> None:
    if actor.workspace.runner.active_run(suite_id):
        raise Conflict("This suite is running. Cancel the run first.")
    with actor.db.transaction():
        saved = suites.get(actor.db, suite_id)
        suites.delete(actor.db, saved, actor.person.name)
        actor.log(f'deleted the prompt suite "{saved.name}"')


def refuse_outside_schema(settings: SuiteSettings, incoming: Sequence[Case]) -> None:
    for number, case in enumerate(incoming, 1):
        unknown = [f'It expects "{name}", which is no field.' for name in case.expected if name not in settings.output]
        if causes := [*unknown, *settings.outside_schema(case)]:
            raise Invalid(f"Case {number:,}: {causes[0]}")


def _current(actor: Actor, suite_id: str) -> Suite:
    return suites.at(actor.db, suite_id, suites.get(actor.db, suite_id).revision)


def _with(actor: Actor, suite_id: str, what: str, changes: Json, new_cases: Sequence[Case] | None = None) -> SavedSuite:
    suite = _current(actor, suite_id)
    settings = SuiteSettings.parse({**dict(suite.settings), **changes})
    new = Suite.parse({"settings": settings, "cases": suite.cases if new_cases is None else new_cases})
    return save(actor, suite_id, new, what)


def _same_input(suite: Suite, wanted: Case) -> Case | None:
    return next((case for case in suite.cases if case.key == wanted.key), None)


def _same(old: Suite, new: Suite) -> bool:
    # As text, because the order of fields and of versions matters.
    same_settings = old.settings.model_dump_json() == new.settings.model_dump_json()
    return same_settings and {case.key: case for case in old.cases} == {case.key: case for case in new.cases}


def _keeping_marks(incoming: Sequence[Case], held: dict[str, Case]) -> list[Case]:
    """A case that was marked as held out, or as not, stays so unless it is marked otherwise."""
    return [
        case.but(holdout=held[case.key].holdout) if case.holdout is None and case.key in held else case
        for case in incoming
    ]


def _renamed(case: Case, old: str, new: str) -> Case:
    if old == new:
        return case
    return case.but(expected={new if name == old else name: v for name, v in case.expected.items() if name != new})
