"""A file that a person gave us."""

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Self

from core.files.limits import MAX_FILE_BYTES, MB
from core.records.errors import Invalid
from core.records.text import clean

# Unicode, and what Windows saves in each region. Rarer ones would too often be mistaken for these in a short file.
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258"),
    *("cp874", "cp932", "gb18030", "cp950", "cp949"),
]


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
        from chardet import detect

        found = detect(self.data, max_bytes=MAX_FILE_BYTES, include_encodings=_ENCODINGS, no_match_encoding=None)
        try:
            text = self.data.decode(found["encoding"] or "utf-8")
        except UnicodeError:
            text = None
        if text is None or "\0" in text:
            raise Invalid(f"{self.name} cannot be read as text. Save it again, choosing UTF-8.")
        return text.replace("\r\n", "\n").replace("\r", "\n")


def check_size(name: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise Invalid(f"{name} is too large: the limit is {limit // MB} MB.")
