"""Where things are on disk."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent
_BUNDLED = _PACKAGE / "_dashboard"

DASHBOARD = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parent
"""Holds app.py, pages/, data/ and .streamlit/: the checkout, or their copy inside an installed wheel."""


def workspace_home() -> Path:
    if chosen := os.environ.get("REHEARSAL_HOME"):
        return Path(chosen).expanduser().resolve()
    import platformdirs

    return platformdirs.user_data_path("rehearsal", appauthor=False)
