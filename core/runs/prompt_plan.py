"""What a run of a prompt suite will do."""

from core.judge import judge_prompt_version
from core.prompts import is_held_out, leaking_versions
from core.records.base import digest
from core.records.errors import NotFound
from core.records.models import Connection
from core.records.suite import Suite, SuiteSettings
from core.records.suite_run import SuitePlan, SuiteRequest, Variant
from core.records.text import listed


def models_for(connection: Connection, named: tuple[str, ...]) -> list[str]:
    """Empty when no model is connected."""
    return list(dict.fromkeys(filter(None, (connection.model_for("prompt", name) for name in named or [""]))))


def judge_for(connection: Connection, settings: SuiteSettings) -> str:
    """Empty when no field has a rubric."""
    return connection.model_for("judge") if any(field.rubric for field in settings.output.values()) else ""


def plan_for(suite: Suite, request: SuiteRequest, connection: Connection) -> SuitePlan:
    settings, wanted = suite.settings, set(request.cases or ())
    versions = _versions(settings, request)
    chosen = [
        case
        for case in suite.cases
        if is_held_out(case, settings.holdout) == request.holdout and (request.cases is None or case.key in wanted)
    ]
    usable = [case for case in chosen if not settings.why_unusable(case)]
    # A case that one version gives away is left out for all, so that they are scored on the same cases.
    leaks = leaking_versions(settings, versions, usable)
    judge = judge_for(connection, settings)
    shaping = [settings.model_dump(mode="json", include={"output", "temperature"}), judge]
    return SuitePlan(
        variants=tuple(
            Variant(version=version, model=model, basis=digest([settings.versions[version], model, shaping]))
            for version in versions
            for model in models_for(connection, request.on_models or settings.models)
        ),
        cases=tuple(key for case in usable if (key := case.key) not in leaks),
        leaks=tuple(leaks),
        unusable=len(chosen) - len(usable),
        judge=judge,
        judge_prompt=judge_prompt_version() if judge else "",
    )


def _versions(settings: SuiteSettings, request: SuiteRequest) -> list[str]:
    if unknown := [name for name in request.versions if name not in settings.versions]:
        raise NotFound(f'This suite has no version "{unknown[0]}". It has {listed(list(settings.versions))}.')
    chosen = [name for name in settings.versions if name in request.versions or not request.versions]
    return chosen[-1:] if request.holdout else chosen
