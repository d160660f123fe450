"""Reading an agent from a folder, or from a ZIP of one."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from core.files.archive import check_total, is_clutter, unzip
from core.files.articles import read_articles
from core.files.manifest import MANIFEST, read_manifest
from core.files.table import TABLE_TYPES, quoted
from core.files.tests import TestFile, read_tests
from core.files.typed import read_yaml_record
from core.files.upload import Upload
from core.records.agent import AgentSettings, AgentSpec
from core.records.errors import Invalid
from core.records.folder import AgentFolder

_SETTINGS = ("agent.yaml", "agent.yml")
_TESTS = tuple(f"tests.{suffix}" for suffix in TABLE_TYPES)
_KNOWLEDGE = "knowledge"


def read_agent_folder(path: Path | str) -> AgentFolder:
    path = Path(path)
    if path.suffix.lower() == ".zip" and path.is_file():
        return read_agent_zip(Upload.from_path(path))
    if not path.is_dir():
        raise Invalid(f"There is no folder at {path}.")
    files = [Upload.from_path(path / name, name) for name in agent_file_names(path)]
    return _read_agent(str(path), files, sorted(entry.name for entry in path.iterdir()))


def read_agent_zip(upload: Upload) -> AgentFolder:
    files = unzip(upload)
    paths = [PurePosixPath(file.name) for file in files if not is_clutter(file.name)]
    roots = [path.parent for path in paths if path.name.lower() in _SETTINGS]
    if len(set(roots)) > 1:
        raise Invalid(f"{upload.name} holds several agents. Make a ZIP of one agent's folder.")
    prefix = f"{roots[0]}/" if roots and roots[0].parts else ""
    inside = [Upload(file.name.removeprefix(prefix), file.data) for file in files if file.name.startswith(prefix)]
    entries = sorted({file.name.partition("/")[0] for file in inside})
    return _read_agent(upload.name, [file for file in inside if _belongs(file.name)], entries)


def agent_file_names(folder: Path) -> list[str]:
    """The files that reading this folder would use, relative to it."""
    sizes: dict[str, int] = {}
    try:
        for parent, folders, files in os.walk(folder, onerror=_raise, followlinks=True):
            inside = Path(parent).relative_to(folder)
            folders[:] = [name for name in folders if _belongs((inside / name / "file").as_posix())]
            names = filter(_belongs, ((inside / name).as_posix() for name in files))
            sizes |= {name: (folder / name).stat().st_size for name in names}
    except OSError as error:
        raise Invalid(f"{error.filename} cannot be read: {error.strerror}.") from None
    check_total(str(folder), list(sizes.values()))
    return sorted(sizes)


def _raise(error: OSError) -> None:
    raise error


def _belongs(name: str) -> bool:
    return name.lower() in (*_SETTINGS, *_TESTS, MANIFEST) or (_is_knowledge(name) and not is_clutter(name))


def _is_knowledge(name: str) -> bool:
    return name.lower().startswith(f"{_KNOWLEDGE}/")


def _read_agent(source: str, files: Sequence[Upload], entries: Sequence[str]) -> AgentFolder:
    if (settings_file := only_one(files, _SETTINGS, source)) is None:
        raise Invalid(f'{source} has no agent.yaml. That file needs at least a line such as "name: shop".')
    settings = read_yaml_record(settings_file, AgentSettings)
    tests_file = only_one(files, _TESTS, source)
    tests = read_tests(tests_file) if tests_file else TestFile(tests=())
    order = {name: place for place, name in enumerate(read_manifest(only_one(files, [MANIFEST], source)))}
    knowledge = [file for file in files if _is_knowledge(file.name)]
    articles = read_articles(sorted(knowledge, key=lambda file: order.get(file.name, len(order))))
    return AgentFolder(
        spec=AgentSpec.parse({"settings": settings, "articles": articles.articles}),
        tests=tests.tests,
        notices=(*_near_misses(entries), *articles.notices, *tests.notices),
    )


def only_one(files: Sequence[Upload], names: Sequence[str], source: str) -> Upload | None:
    """The file that has one of these names, if any has."""
    found = [file for file in files if file.name.lower() in names]
    if len(found) > 1:
        raise Invalid(f"{source} has {quoted(file.name for file in found)}. Keep only one of them.")
    return found[0] if found else None


def _near_misses(entries: Sequence[str]) -> list[str]:
    """Files such as "test.csv" were surely meant to be read."""
    return [
        f"{name} was not read. Tests belong in tests.csv, tests.xlsx, tests.yaml or tests.json, "
        "and articles in the knowledge folder."
        for name in entries
        if name.lower().startswith(("test", "knowledge", "article")) and name.lower() not in (*_TESTS, _KNOWLEDGE)
    ]
