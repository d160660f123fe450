"""Finding and downloading a model's file."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from core.llm import hub
from core.records.base import Record
from core.records.errors import Invalid, RehearsalError
from core.records.text import shorten

_HUB_NAME = re.compile(
    r"(?:(?:https://)?(?:huggingface|hf)\.co/)?(?P<repository>\w[\w.-]*/\w[\w.-]*)"
    r"(?:[:/](?:(?:blob|resolve|tree)/main/?)?(?P<wanted>[^?]*))?(?:\?.*)?"
)
# A vision add-on, or one piece of a model that was split into several files.
_NOT_A_WHOLE_MODEL = re.compile(r"mmproj|-\d{5}-of-\d{5}")
_USUAL_COMPRESSION = "q4_k_m"


class ModelFile(Record):
    repository: str = ""
    """On Hugging Face; empty for a file on this computer."""
    file: str
    size: int
    """In bytes."""

    @property
    def name(self) -> str:
        return Path(self.file).stem

    @property
    def path(self) -> Path | None:
        """Where it is on this computer, if it is."""
        if self.repository:
            return hub.kept(self.repository, self.file)
        return Path(self.file) if Path(self.file).is_file() else None


# Apache-2.0. Stated here so that showing it needs no request to the hub.
RECOMMENDED = ModelFile(repository="Qwen/Qwen3-4B-GGUF", file="Qwen3-4B-Q4_K_M.gguf", size=2_500_000_000)


def look_up(name: str) -> ModelFile:
    """`name` is a file's path, "owner/model", "owner/model:Q8_0", or an address on the hub."""
    name = name.strip().strip("\"'")
    with _explained(name):
        if (path := Path(name).expanduser()).is_file():
            return _on_this_computer(path)
        found = _HUB_NAME.fullmatch(name)
        if not found or found["repository"].endswith(".gguf"):
            raise Invalid(
                f'There is no file "{name}" on the computer that runs Rehearsal. '
                f"Give a .gguf file's full path, or a Hugging Face name such as {RECOMMENDED.repository}."
            )
        return _on_the_hub(found["repository"], found["wanted"] or "")


def download(model: ModelFile, on_progress: Callable[[float], None]) -> Path:
    """`on_progress` hears the share that has come, and may raise a RehearsalError to stop."""
    if path := model.path:
        return path
    if not model.repository:
        raise Invalid(f'The model\'s file "{model.file}" is no longer there.')
    with _explained(model.repository):
        return hub.fetch(model.repository, model.file, lambda count: on_progress(min(count / model.size, 1)))


def _on_this_computer(path: Path) -> ModelFile:
    # By name, before it is opened: this may be any file, the workspace's database included.
    if path.suffix.lower() != ".gguf":
        raise Invalid(f'"{path.name}" is not a model. The file\'s name must end in .gguf.')
    return ModelFile(file=str(path.absolute()), size=path.stat().st_size)


def _on_the_hub(repository: str, wanted: str) -> ModelFile:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, model_info

    listed = [file.rfilename for file in model_info(repository, timeout=20).siblings or ()]
    files = [file for file in listed if file.endswith(".gguf") and not _NOT_A_WHOLE_MODEL.search(file)]
    if not files:
        raise Invalid(f'"{repository}" has no model in one .gguf file. Look for a name that ends in "-GGUF".')
    fitting = [file for file in files if (wanted.lower() or _USUAL_COMPRESSION) in file.lower()]
    if not fitting and (wanted or len(files) > 1):
        raise Invalid(f'Say which file to use, as in "{repository}/{files[0]}". It has: {", ".join(files[:12])}.')
    file = min(fitting or files, key=len)
    size = get_hf_file_metadata(hf_hub_url(repository, file), timeout=20).size
    return ModelFile(repository=repository, file=file, size=size or 1)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except RehearsalError:
        raise
    # The hub's client raises OSError, ValueError and its HTTP library's own errors.
    except Exception as error:
        if getattr(getattr(error, "response", None), "status_code", 0) in (401, 403, 404):
            raise Invalid(f'Hugging Face has no public model named "{name}". Check its spelling.') from error
        raise Invalid(
            f'"{name}" could not be fetched. Check the connection to huggingface.co and the free disk space. '
            f"The cause: {shorten(str(error), 160)}"
        ) from error
