"""ZIP files, opened in memory and within limits."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePosixPath

from core.files.limits import MAX_FILES, MAX_UNPACKED_BYTES, MB
from core.files.upload import Upload, check_size
from core.records.errors import Invalid, RehearsalError

_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}


def is_clutter(name: str) -> bool:
    """Whether a system or an editor left this file, and not a person."""
    return any(part.startswith((".", "~$")) or part.lower() in _CLUTTER for part in PurePosixPath(name).parts)


@contextmanager
def opening(upload: Upload, kind: str) -> Iterator[None]:
    """Word whatever a format's library raises: none of them lists its errors for a damaged file."""
    try:
        yield
    except RehearsalError:
        raise
    except Exception as error:
        raise Invalid(
            f"{upload.name} cannot be opened as {kind}. It may be damaged, protected by a password, "
            "or another kind of file."
        ) from error


def checked_zip(upload: Upload) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(upload.data))
    members = archive.infolist()
    # zipfile stops at a member's stated size, except within one read of bzip2 or LZMA.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise Invalid(f"{upload.name} is packed in an unusual way. Make an ordinary ZIP of it.")
    check_total(upload.name, [member.file_size for member in members])
    return archive


def check_total(name: str, sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES:
        raise Invalid(f"{name} holds {len(sizes):,} files: the limit is {MAX_FILES:,}.")
    if sum(sizes) > MAX_UNPACKED_BYTES:
        raise Invalid(f"{name} holds too much: the limit is {MAX_UNPACKED_BYTES // MB} MB once unpacked.")


def unzip(upload: Upload) -> list[Upload]:
    files = []
    with opening(upload, "a ZIP file"), checked_zip(upload) as archive:
        for member in archive.infolist():
            name = PurePosixPath(member.filename.replace("\\", "/")).as_posix()
            if not member.filename.endswith(("/", "\\")):
                check_size(name, member.file_size)
                with archive.open(member) as file:
                    files.append(Upload(name, file.read(member.file_size + 1)))
    return sorted(files, key=lambda file: file.name)


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()
