"""Finding, measuring and deleting stages. Only files that a stage's own index lists are ever deleted."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..errors import DamagedError, writing
from .manifests import store_of
from .paths import CACHE_FIX, cache_folder
from .stages import Stage

KEY = re.compile(r"[a-z]+-[0-9a-f]{24}(-\d+)*")
_FOLDER = re.compile(rf"([0-9a-f]{{12}}\.)?{KEY.pattern}")


def stage_folders() -> set[Path]:
    return {path for path in store_of().folder.glob("*") if _FOLDER.fullmatch(path.name) and not path.is_symlink()}


def size_of(folders: Iterable[Path]) -> int:
    return sum(path.stat().st_size for folder in folders for path in folder.glob("*"))


def delete_stages(folders: set[Path]) -> int:
    """Returns the bytes freed."""
    before = size_of(folders)
    for folder in folders:
        with writing(cache_folder(), CACHE_FIX), suppress(DamagedError):
            for path in Stage(folder).files:
                path.unlink(missing_ok=True)
        with suppress(OSError):
            folder.rmdir()
    return before - size_of(folders)
