"""Where the program writes for a user. `DIGITPAD_HOME` moves all of it. Nothing is created here."""

import os
from pathlib import Path

from platformdirs import PlatformDirs

_PLATFORM = PlatformDirs("digitpad", appauthor=False)


def _override() -> Path | None:
    home = os.environ.get("DIGITPAD_HOME")
    return Path(home).expanduser() if home else None


def data_dir() -> Path:
    return _override() or _PLATFORM.user_data_path


def config_dir() -> Path:
    return _override() or _PLATFORM.user_config_path


def cache_dir() -> Path:
    home = _override()
    return home / "cache" if home else _PLATFORM.user_cache_path
