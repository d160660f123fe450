"""Model files from Hugging Face, kept in its usual cache folder."""

import os
from pathlib import Path

# The hub's client reads this when it is first imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def kept(repository: str, file: str) -> Path | None:
    """Where the file is, if it was downloaded before. Asks nobody, so it works offline."""
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(repository, file)
    return Path(found) if isinstance(found, str) else None


def fetch(repository: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download

    return kept(repository, file) or Path(hf_hub_download(repository, file))
