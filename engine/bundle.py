"""A whole study as one .semdrift file: a zip of its manifest and stages, all of it JSON and plain arrays."""

import shutil
import zipfile
from itertools import combinations
from pathlib import Path

from ..cache.errors import DamagedError, SemdriftError
from ..cache.fingerprint import file_hash
from ..cache.housekeeping import KEY, stage_folders
from ..cache.locks import workbench
from ..cache.manifests import is_study, read_manifest, store_of, tidy_name, write_manifest
from ..cache.records import Record, decode, encode
from ..cache.stages import Stage
from ..cache.userdata import study_record
from .files.opening import check_expansion, single_file
from .study import Study

MOST_BYTES, MOST_FILES = 20 * 10**9, 100_000  # unpacked

_MANIFEST = "manifest.json"
_LARGEST_JSON = 50 * 10**6
_MOST_PAIRS = 28  # all of eight eras'


def export_study(study: Study, path: Path, with_text: bool) -> None:
    """Token ids would give the text away, so without it they stay behind too. So do local paths and the notes."""
    pairs = list(combinations(range(len(study.eras)), 2))
    if not with_text and len(pairs) <= _MOST_PAIRS:  # their test needs the text, so it cannot be done on arrival
        for pair in pairs:
            study.compute_pair(*pair)
    keys = study.tables.keys if with_text else study.tables.keys | {"text": [], "index": []}
    stages = sorted({key for entry in keys.values() for key in (entry if isinstance(entry, list) else [str(entry)])})
    plan = study.manifest["plan"] | {"source": "", "eras": study.eras, "watch": study.notebook.watched()}
    plan["corpus"] = {key: value for key, value in plan["corpus"].items() if key != "metadata"}
    manifest = study.manifest | {
        "plan": plan,
        "keys": keys,
        "stages": stages,
        "origin": "",
        "request": {},
        "prefix": "",
    }
    folders = {key: study.tables.store[key] for key in stages if key != keys["pairs"]}
    folders |= {
        study.tables.pair_key(*pair): study.tables.pair(*pair) for pair in pairs if study.tables.has_pair(*pair)
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle:
        bundle.writestr(_MANIFEST, encode(manifest))
        for key, stage in folders.items():
            stage.verify()
            for file in stage.files:  # vectors do not compress
                bundle.write(file, f"{key}/{file.name}", zipfile.ZIP_STORED if key.startswith("space") else None)


def import_study(path: Path, name: str | None = None) -> str:
    """Returns the study's name, which is never that of another study."""
    file = single_file(path)
    with workbench() as bench:
        try:
            with zipfile.ZipFile(path) as bundle:
                size = _checked_size(bundle, path)
                check_expansion(file, size)
                manifest = decode(bundle.read(_MANIFEST), path)
                prefix = file_hash(path)[:12] + "."
                name = _free_name(tidy_name(name or str(manifest["name"])), prefix)
                manifest |= {"name": name, "prefix": prefix, "origin": prefix, "request": {}}
                if is_study(name) and all(Stage(f).is_sound() for f in stage_folders(manifest)) and _opens(name):
                    return name
                if size > shutil.disk_usage(bench).free:
                    raise SemdriftError(f"{path.name} needs {size / 1e9:.1f} GB in the cache; free some space.")
                keys = _unpack(bundle, bench / "unpacked")
            _try_out(manifest, bench / "unpacked")
        except OSError:
            raise
        except Exception as error:  # a stranger's file can be wrong in any way
            if isinstance(error, SemdriftError) and not isinstance(error, DamagedError):
                raise
            raise SemdriftError(f"{path.name} is damaged or is not a study; export it again.") from error
        for key in keys:
            store_of(manifest).adopt(key, Stage(bench / "unpacked" / key))
        write_manifest(manifest)
    return name


def _checked_size(bundle: zipfile.ZipFile, path: Path) -> int:
    entries = bundle.infolist()
    size = sum(entry.file_size for entry in entries)
    if size > MOST_BYTES or len(entries) > MOST_FILES:
        raise SemdriftError(
            f"{path.name} is over the limit of {MOST_BYTES // 10**9} GB or {MOST_FILES:,} files; "
            "export it without its text, or build it with fewer runs."
        )
    if any(entry.filename.endswith(".json") and entry.file_size > _LARGEST_JSON for entry in entries):
        raise DamagedError(path)
    return size


def _free_name(name: str, prefix: str) -> str:
    owner = read_manifest(name) if is_study(name) else study_record(name).read()
    return name if owner.get("origin", prefix) == prefix else tidy_name(f"{name[:50]}-{prefix[:6]}")


def _opens(name: str) -> bool:
    manifest = read_manifest(name)
    return all(any(key in folder.name for folder in stage_folders(manifest)) for key in manifest["stages"])


def _unpack(bundle: zipfile.ZipFile, folder: Path) -> set[str]:
    """Only entries named as stages' files are, so none can land outside the folder."""
    keys = set()
    for entry in bundle.infolist():
        if entry.filename != _MANIFEST:
            key, name = entry.filename.split("/")
            stem, suffix = name.split(".")
            if not (KEY.fullmatch(key) and stem.replace("-", "_").isidentifier() and suffix in ("npy", "json")):
                raise DamagedError(entry.filename)
            bundle.extract(entry, folder)
            keys.add(key)
    for key in keys:
        stage = Stage(folder / key)
        stage.verify()
        if set(stage.files) != set(stage.folder.iterdir()):
            raise DamagedError(key)
    return keys


def _try_out(manifest: Record, folder: Path) -> None:
    """Ask the unpacked study one question of each kind, so that nonsense is refused here and not met later."""
    used = [key for entry in manifest["keys"].values() for key in (entry if isinstance(entry, list) else [entry])]
    if not all(KEY.fullmatch(key) for key in [*used, *manifest["stages"]]) or set(used) != set(manifest["stages"]):
        raise DamagedError(_MANIFEST)
    study = Study(manifest)
    study.tables.store = type(study.tables.store)(folder)
    if not study.tables.has_pair(*study.pair()):
        raise DamagedError(_MANIFEST)
    word = study.search("", 1)[0].word
    for answer in (study.rank().rows(1), study.trajectory(word), study.sign_test(), study.model_card()):
        repr(answer)
    for era in study.eras if study.tables.has_text else []:
        study.concordance(word, era).first(1)
