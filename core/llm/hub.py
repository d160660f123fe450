"""Model files from Hugging Face, kept in its usual cache folder."""

import io
import os
from collections.abc import Callable
from pathlib import Path

# The hub's client reads these when it is first imported. Its other way of downloading, Xet, cannot be cancelled.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_XET", "1")


def kept(repository: str, file: str) -> Path | None:
    """Where the file is, if it was downloaded before. Asks nobody, so it works offline."""
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(repository, file)
    return Path(found) if isinstance(found, str) else None


def fetch(repository: str, file: str, on_bytes: Callable[[int], None] = lambda count: None) -> Path:
    """`on_bytes` hears how many have come so far, and may raise to stop the download."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    class Progress(tqdm):
        def __init__(self, **options: object) -> None:
            super().__init__(**{**options, "disable": False, "file": io.StringIO()})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            on_bytes(int(self.n))

    return kept(repository, file) or Path(hf_hub_download(repository, file, tqdm_class=Progress))
