"""Where the program keeps its own files."""

import os
from pathlib import Path

from platformdirs import user_data_path


def own_folder() -> Path:
    """For settings, the log and recovery files. REGWORKBENCH_HOME moves it, for a portable set-up."""
    return Path(os.environ.get("REGWORKBENCH_HOME") or user_data_path("regworkbench", appauthor=False))


def recovery_folder() -> Path:
    return own_folder() / "recovery"
