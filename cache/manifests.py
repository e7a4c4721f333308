"""A study is a manifest that points at stages. It is written last, so a study appears whole or not at all."""

import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from .errors import SemdriftError, UsageError, suggestion
from .paths import cache_folder
from .records import Record, encode, read_record, replacing
from .stages import Store

_SUFFIX = ".study.json"
_LONGEST_NAME = 60


def tidy_name(text: str) -> str:
    """The nearest name that is safe as a file name and on a command line."""
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" or c in "._" else "-" for c in text)
    return re.sub("-+", "-", kept)[:_LONGEST_NAME].strip("-.") or "study"


def check_name(name: str) -> str:
    if name != tidy_name(name):
        raise UsageError(
            f"A study's name is up to {_LONGEST_NAME} letters, digits, '-', '_' and '.'; try '{tidy_name(name)}'."
        )
    return name


def manifest_path(name: str) -> Path:
    return cache_folder() / "studies" / f"{name}{_SUFFIX}"


def study_names() -> list[str]:
    return sorted(path.name.removesuffix(_SUFFIX) for path in (cache_folder() / "studies").glob(f"*{_SUFFIX}"))


def is_study(name: str) -> bool:
    return name == tidy_name(name) and manifest_path(name).is_file()


def read_manifest(name: str) -> Record:
    if not is_study(name):
        names = study_names()
        fix = suggestion(name, names) if names else "make one with `semdrift-tui build SOURCE`."
        raise SemdriftError(f"There is no study named '{name}'; {fix}")
    return read_record(manifest_path(name))


def readable_manifests() -> list[Record]:
    """Newest first."""
    found = []
    for name in study_names():
        with suppress(SemdriftError, OSError):
            found.append((manifest_path(name).stat().st_mtime_ns, read_manifest(name)))
    return [manifest for _, manifest in sorted(found, key=lambda pair: -pair[0])]


def write_manifest(manifest: Record) -> None:
    with replacing(manifest_path(manifest["name"])) as draft:
        draft.write_bytes(encode(manifest))


def store_of(manifest: Record | None = None) -> Store:
    return Store(cache_folder() / "stages", manifest.get("prefix", "") if manifest else "")
