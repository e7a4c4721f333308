"""Sizes, and freeing what no study uses. Only files that a stage's own index lists are ever deleted."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..errors import DamagedError, SemdriftError, writing
from .locks import sweep_workbenches
from .manifests import earlier_manifests, earlier_path, manifest_path, read_manifest, store_of, study_names
from .paths import CACHE_FIX, cache_folder
from .records import Record
from .stages import Stage

KEY = re.compile(r"[a-z]+-[0-9a-f]{24}(-\d+-\d+)?")
_FOLDER = re.compile(rf"([0-9a-f]{{12}}\.)?{KEY.pattern}")


def stage_folders(manifest: Record | None = None) -> set[Path]:
    """The stages on disk that a study uses, or all of them. A key also covers the stages whose names extend it."""
    store = store_of(manifest.get("prefix", "") if manifest else "")
    folders = {path for path in store.folder.glob("*") if _FOLDER.fullmatch(path.name) and not path.is_symlink()}
    if manifest is None:
        return folders
    keys = tuple(store.prefix + key for key in manifest["stages"])
    return {path for path in folders if path.name.startswith(keys)}


def size_of(folders: Iterable[Path]) -> int:
    return sum(path.stat().st_size for folder in folders for path in folder.glob("*"))


def unused_stages(keep_earlier: bool = False) -> set[Path]:
    """Raises if a manifest cannot be read, since its stages would look unused."""
    manifests = [read_manifest(name) for name in study_names()]
    if keep_earlier:
        manifests += [earlier for name in study_names() for earlier in earlier_manifests(name)]
    return stage_folders().difference(*map(stage_folders, manifests))


def restorable() -> list[str]:
    """The studies that have an earlier one."""
    return [name for name in study_names() if earlier_path(name).is_file()]


def clean() -> int:
    """Earlier studies go too. Returns the bytes freed."""
    if sweep_workbenches():
        raise SemdriftError("A build is using the cache; clean it when that has ended.")
    unused = unused_stages()
    with writing(cache_folder(), CACHE_FIX):
        for name in restorable():
            earlier_path(name).unlink()
    return _delete(unused)


def remove_study(name: str) -> int:
    """Returns the bytes freed. Stages stay, for a later `clean`, while a build or an unreadable study may need them."""
    own: set[Path] = set()
    with suppress(DamagedError):
        own = stage_folders(read_manifest(name)).union(*map(stage_folders, earlier_manifests(name)))
    with writing(cache_folder(), CACHE_FIX):
        earlier_path(name).unlink(missing_ok=True)
        manifest_path(name).unlink()
    try:
        unused = set() if sweep_workbenches() else unused_stages(keep_earlier=True)
    except SemdriftError:
        return 0
    return _delete(own & unused)


def _delete(folders: set[Path]) -> int:
    before = size_of(folders)
    for folder in folders:
        with writing(cache_folder(), CACHE_FIX), suppress(DamagedError):
            for path in Stage(folder).files:
                path.unlink(missing_ok=True)
        with suppress(OSError):
            folder.rmdir()
    return before - size_of(folders)
