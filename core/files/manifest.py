"""The hidden list of what an export wrote. It tells our files from others, and keeps articles in order."""

import hashlib
import json
from collections.abc import Mapping

from core.files.upload import Upload

MANIFEST = ".rehearsal-export.json"


def fingerprint(data: bytes) -> str:
    # Git may change line ends, which is no edit.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def write_manifest(files: Mapping[str, bytes]) -> bytes:
    return json.dumps({name: fingerprint(data) for name, data in files.items()}, indent=1).encode() + b"\n"


def read_manifest(upload: Upload | None) -> dict[str, str]:
    """Fingerprints by file name. A damaged list vouches for no file."""
    try:
        return dict(json.loads(upload.data)) if upload else {}
    except (ValueError, TypeError, RecursionError):
        return {}
