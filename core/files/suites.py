"""A prompt suite as a folder: suite.yaml, and a table of cases."""

from pathlib import Path
from typing import Any

from core.files.archive import zipped
from core.files.cases import CaseFile, read_cases, write_cases
from core.files.cells import name_key
from core.files.export import file_stem
from core.files.folder import only_one
from core.files.problems import Problems
from core.files.table import TABLE_TYPES
from core.files.typed import parse_typed
from core.files.upload import Upload
from core.files.yaml_text import load_yaml, write_yaml
from core.records.errors import Invalid
from core.records.suite import OutputField, Suite, SuiteFolder, SuiteSettings

_SETTINGS = ("suite.yaml", "suite.yml")
_CASES = tuple(f"cases.{suffix}" for suffix in TABLE_TYPES)
_OTHER_TYPE_NAMES = {
    **dict.fromkeys(("yesno", "yesorno", "bool"), "boolean"),
    **dict.fromkeys(("integer", "int", "float"), "number"),
    **dict.fromkeys(("string", "str", "freetext"), "text"),
}


def read_suite_folder(path: Path | str) -> SuiteFolder:
    path = Path(path)
    if not path.is_dir():
        raise Invalid(f"There is no folder at {path}.")
    files = [Upload.from_path(entry) for entry in sorted(path.iterdir()) if entry.name.lower() in (*_SETTINGS, *_CASES)]
    if (settings_file := only_one(files, _SETTINGS, str(path))) is None:
        raise Invalid(f"{path} has no suite.yaml. That file needs a name, an output and versions.")
    settings = read_suite_settings(settings_file)
    cases_file = only_one(files, _CASES, str(path))
    read = read_cases(cases_file, settings) if cases_file else CaseFile((), (f"{path} has no cases.csv.",))
    return SuiteFolder(suite=Suite(settings=settings, cases=read.cases), notices=read.notices)


def read_suite_settings(upload: Upload) -> SuiteSettings:
    data = load_yaml(upload)
    if not isinstance(data, dict):
        raise Invalid(f'{upload.name} must hold settings, one a line, as in "name: triage".')
    problems = Problems(upload.name)
    examples = {"output": "urgent: boolean", "versions": "v1: Classify the message."}
    for key, value in data.items():
        if (example := examples.get(name_key(key))) and not isinstance(value, dict):
            problems.add(key, f'This must hold indented lines such as "{example}".')
        elif name_key(key) == "output":
            data[key] = {name: _spelt_out(field) for name, field in value.items()}
    with problems.at(""):
        settings = parse_typed(data, SuiteSettings)
    problems.raise_if_any()
    return settings


def write_suite_zip(suite: Suite) -> bytes:
    settings, root = suite.settings, file_stem(suite.settings.name)
    written = settings.model_dump(mode="json", exclude_defaults=True)
    written["output"] = {name: _shortened(field) for name, field in settings.output.items()}
    return zipped(
        {f"{root}/suite.yaml": write_yaml(written), f"{root}/cases.csv": write_cases(suite.cases, settings, "csv")}
    )


def _spelt_out(field: Any) -> Any:
    """A list stands for a choice, and a single word for a type."""
    if not isinstance(field, dict):
        field = {"choices": field} if isinstance(field, list) else {"type": field}
    keys = {name_key(key): key for key in field}
    key = keys.get("type", "type")
    kind = field.get(key, "choice" if "choices" in keys else "text")
    return {**field, key: _OTHER_TYPE_NAMES.get(name_key(str(kind)), kind)}


def _shortened(field: OutputField) -> object:
    written = field.model_dump(mode="json", exclude_defaults=True)
    return written if written.keys() - {"type", "choices"} else written.get("choices", field.type)
