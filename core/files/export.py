"""Writing an agent as a folder, or as a ZIP of one."""

import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from core.files.archive import zipped
from core.files.folder import agent_file_names
from core.files.manifest import MANIFEST, fingerprint, read_manifest, write_manifest
from core.files.markdown import write_markdown
from core.files.table import quoted
from core.files.tests import write_tests
from core.files.upload import Upload
from core.files.yaml_text import write_yaml
from core.records.errors import Conflict, Invalid
from core.records.folder import AgentFolder
from core.records.text import fold

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def file_stem(title: str) -> str:
    """A name that every system allows for a file."""
    stem = "-".join(re.findall(r"[^\W_]+", fold(title)))[:50].strip("-") or "untitled"
    return f"{stem}-1" if _WINDOWS_DEVICE.fullmatch(stem) else stem


def write_agent_zip(folder: AgentFolder) -> bytes:
    root = file_stem(folder.spec.settings.name)
    return zipped({f"{root}/{name}": data for name, data in _files(folder).items()})


def write_agent_folder(folder: AgentFolder, path: Path | str) -> None:
    """Replaces an earlier export. Raises Conflict rather than touch anything that a person wrote."""
    path, files = Path(path), _files(folder)
    try:
        path.mkdir(parents=True, exist_ok=True)
        present = agent_file_names(path)
        _refuse_to_clobber(path, present, files)
        # Everything is written aside first, so that a full disk leaves the earlier export whole.
        with TemporaryDirectory(prefix=".export-", dir=path) as aside:
            for number, data in enumerate(files.values()):
                Path(aside, str(number)).write_bytes(data)
            for name in set(present) - set(files):
                (path / name).unlink()
            for number, name in enumerate(files):
                (path / name).parent.mkdir(exist_ok=True)
                Path(aside, str(number)).replace(path / name)
    except OSError as error:
        raise Invalid(f"{path} cannot be written to: {error.strerror}.") from None


def _refuse_to_clobber(path: Path, present: list[str], files: Mapping[str, bytes]) -> None:
    exported = read_manifest(Upload.from_path(path / MANIFEST) if MANIFEST in present else None)

    def is_ours(name: str) -> bool:
        same = (exported.get(name), fingerprint(files[name]) if name in files else None)
        return name == MANIFEST or fingerprint((path / name).read_bytes()) in same

    if theirs := [name for name in present if not is_ours(name)]:
        raise Conflict(
            f"Nothing was exported: that would replace {quoted(theirs, most=5)} in {path}, which someone "
            "wrote or edited there. Export to an empty folder, or remove those files first."
        )


def _files(folder: AgentFolder) -> dict[str, bytes]:
    files = {
        "agent.yaml": write_yaml(folder.spec.settings.model_dump(mode="json", exclude_defaults=True)),
        "tests.csv": write_tests(folder.tests, "csv"),
    }
    copies: dict[str, int] = {}
    for article in folder.spec.articles:
        stem = file_stem(article.title)
        copies[stem] = copies.get(stem, 0) + 1
        # No stem holds an underscore, so a numbered name is never taken.
        name = stem if copies[stem] == 1 else f"{stem}_{copies[stem]}"
        files[f"knowledge/{name}.md"] = write_markdown(article)
    return files | {MANIFEST: write_manifest(files)}
