"""A file that a person gave us."""

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Self

from charset_normalizer import from_bytes

from core.files.limits import MAX_FILE_BYTES, MB
from core.records.errors import Invalid
from core.records.text import clean

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


@dataclass(frozen=True)
class Upload:
    name: str
    """With its folders, if it came from a folder or a ZIP."""
    data: bytes = field(repr=False)

    def __post_init__(self) -> None:
        check_size(self.name, len(self.data))

    @classmethod
    def from_path(cls, path: Path | str, name: str = "") -> Self:
        path = Path(path)
        name = clean(name or path.name)
        try:
            check_size(name, path.stat().st_size)
            with path.open("rb") as file:
                # A pipe states no size.
                return cls(name, file.read(MAX_FILE_BYTES + 1))
        except OSError as error:
            raise Invalid(f"{path} cannot be read: {error.strerror}.") from None

    @property
    def suffix(self) -> str:
        """As in "csv"."""
        return PurePosixPath(self.name).suffix.lower().removeprefix(".")

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    def text(self) -> str:
        """The contents, with plain line ends."""
        # The smallest sample, so that valid bytes decide, and not how much the text looks like prose.
        decoded = from_bytes(
            self.data, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        ).best()
        if decoded is None or "\0" in (text := str(decoded)):
            raise Invalid(f"{self.name} cannot be read as text. Save it again, choosing UTF-8.")
        return text.replace("\r\n", "\n").replace("\r", "\n")


def check_size(name: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise Invalid(f"{name} is too large: the limit is {limit // MB} MB.")
