"""The cache holds what can be built again; the data folder holds what a user made."""

import os
from pathlib import Path

CACHE_FIX = "free some space or point SEMDRIFT_CACHE_DIR at a folder that you can write to"


def typed_path(text: object) -> Path:
    """With `~` expanded. Path.expanduser would raise on a slip such as `~texts`."""
    return Path(os.path.expanduser(str(text)))  # noqa: PTH111


def cache_folder() -> Path:
    return _folder("SEMDRIFT_CACHE_DIR", "user_cache_dir")


def data_folder() -> Path:
    return _folder("SEMDRIFT_DATA_DIR", "user_data_dir")


def _folder(variable: str, default: str) -> Path:
    if chosen := os.environ.get(variable):
        return typed_path(chosen).absolute()
    import platformdirs

    return Path(getattr(platformdirs, default)("semdrift-tui", appauthor=False))
