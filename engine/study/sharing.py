"""A whole study as one .semdrift file: a zip of its manifest and stages, all of it JSON and plain arrays."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np

from ...cache.fingerprint import file_hash
from ...cache.housekeeping import KEY, stage_folders
from ...cache.locks import workbench
from ...cache.manifests import is_study, store_of, tidy_name, write_manifest
from ...cache.records import decode, encode
from ...cache.stages import Stage, StageWriter
from ...errors import DamagedError, SemdriftError
from ..corpus.documents import public_name
from ..files.opening import check_expansion, single_file
from ..plan.eras import Eras
from ..plan.identity import Identity
from ..plan.manifest import Manifest, existing_manifest
from ..plan.plan import Origin
from ..plan.settings import private_lengths
from ..plan.source import Source
from ..stages.shelf import Tables
from .notebook import claim_notebook, notebook_owner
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
            study.answers.prepare_ranking(study.eras[pair[0]], study.eras[pair[1]])
    keys = study.tables.keys if with_text else study.tables.keys | {"text": [], "index": []}
    stages = sorted({key for entry in keys.values() for key in (entry if isinstance(entry, list) else [str(entry)])})
    manifest = replace(_shared_manifest(study, with_text), keys=dict(keys), stages=stages)
    folders = {key: study.tables.store[key] for key in stages if key != keys["pairs"]}
    folders |= {
        study.tables.pair_key(*pair): study.tables.pair(*pair) for pair in pairs if study.tables.has_pair(*pair)
    }
    for stage in folders.values():
        stage.verify()
    with (
        tempfile.TemporaryDirectory(prefix="semdrift-") as scratch,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle,
    ):
        bundle.writestr(_MANIFEST, encode(manifest.as_record()))
        for key, stage in (folders | dict(_censored(study.tables, with_text, Path(scratch)))).items():
            for file in stage.files:  # vectors do not compress
                bundle.write(file, f"{key}/{file.name}", zipfile.ZIP_STORED if key.startswith("space") else None)


def _shared_manifest(study: Study, with_text: bool) -> Manifest:
    manifest, plan = study.manifest, study.manifest.plan
    withheld = {} if with_text else private_lengths(plan.recipe)
    plan = replace(
        plan,
        source=Source(Path(), Eras(study.eras), replace(plan.source.reading, metadata="")),
        recipe=replace(plan.recipe, **dict.fromkeys(withheld, ())),
        watch=tuple(study.notebook.watched()),
        request=None,
        files={},
    )
    corpus = Identity(Origin.SHARED, "", manifest.corpus.content)
    return replace(manifest, plan=plan, corpus=corpus, signature="", notebook="", withheld=manifest.withheld | withheld)


def _censored(tables: Tables, with_text: bool, scratch: Path) -> Iterator[tuple[str, Stage]]:
    """Copies of the stages that hold more than may be shared."""

    def rewritten(key: str, lines: dict[str, list[str]], arrays: dict[str, np.ndarray | None]) -> tuple[str, Stage]:
        stage, writer = tables.store[key], StageWriter(scratch)
        writer.info = stage.info | {"overlong": []}
        writer.copy(stage, [name for name in stage.names if name.removesuffix("-starts") not in {*lines, *arrays}])
        for name, own in lines.items():
            writer.lines(name).extend(own)
        for name, array in arrays.items():
            if array is not None:
                writer[name] = array
        return key, writer.seal()

    def names(key: str, *arrays: str) -> dict[str, list[str]]:
        return {array: list(map(public_name, tables.store[key].lines(array).first())) for array in arrays}

    has_vector = tables.space.rows[:].max(axis=1) >= 0
    for era, key in enumerate(tables.keys["usage"]):
        phrases = np.array(tables.usage(era)["phrases"][:])
        partners = tables.vocabulary.era_ids(era)[phrases[:, :, 0] // 2]
        phrases[(phrases[:, :, 1] < 2) | ~(has_vector[partners] | with_text)] = 0
        yield rewritten(key, names(key, "unit_names"), {"phrases": phrases})
    if with_text:
        yield from (rewritten(key, names(key, "unit_names", "sources"), {}) for key in tables.keys["text"])
        return
    vocabulary = tables.store[tables.keys["vocabulary"]]
    lines = {
        name: [
            word if is_kept else "" for word, is_kept in zip(vocabulary.lines(name).first(), has_vector, strict=True)
        ]
        for name in ("words", "keys")
    }
    yield rewritten(tables.keys["vocabulary"], lines, {"masked": None, "masked_counts": None})


def import_study(path: Path, name: str | None = None) -> str:
    """Returns the study's name, which is never that of another study."""
    file = single_file(path)
    with workbench() as bench:
        try:
            with zipfile.ZipFile(path) as bundle:
                size = _checked_size(bundle, path)
                check_expansion(file, size)
                manifest = _arrived(Manifest.from_record(decode(bundle.read(_MANIFEST), path)), path, name)
                if (old := existing_manifest(manifest.name)) and _opens(old):
                    return old.name
                if size > shutil.disk_usage(bench).free:
                    raise SemdriftError(f"{path.name} needs {size / 1e9:.1f} GB in the cache; free some space.")
                keys = _unpack(bundle, bench / "unpacked")
            _try_out(manifest, bench / "unpacked")
        except (OSError, MemoryError):
            raise
        except Exception as error:  # a stranger's file can be wrong in any way
            if isinstance(error, SemdriftError) and not isinstance(error, DamagedError):
                raise
            raise SemdriftError(f"{path.name} is damaged or is not a study; export it again.") from error
        for key in keys:
            store_of(manifest.prefix).adopt(key, Stage(bench / "unpacked" / key))
        notebook = claim_notebook(manifest.name, manifest.corpus, old)
        write_manifest(replace(manifest, notebook=notebook).as_record())
    return manifest.name


def _arrived(manifest: Manifest, path: Path, name: str | None) -> Manifest:
    """Nothing that the file says of names or paths is trusted."""
    content = file_hash(path)
    corpus = Identity(Origin.SHARED, f"{content[:12]}.", manifest.corpus.content)
    name = tidy_name(name or str(manifest.name))
    owner = old.corpus if (old := existing_manifest(name)) else notebook_owner(name)
    if (owner and not corpus.continues(owner)) or (is_study(name) and not old):
        name = tidy_name(f"{name[:50]}-{content[:6]}")
    source = Source(
        Path(), Eras([era.name for era in manifest.eras]), replace(manifest.plan.source.reading, metadata="")
    )
    plan = replace(manifest.plan, name=name, source=source, request=None, files={str(path.resolve()): content})
    return replace(manifest, plan=plan, corpus=corpus, notebook=name)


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


def _opens(manifest: Manifest) -> bool:
    folders = stage_folders(manifest.as_record())
    complete = all(any(key in folder.name for folder in folders) for key in manifest.stages)
    return complete and all(Stage(folder).is_sound() for folder in folders)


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


def _try_out(manifest: Manifest, folder: Path) -> None:
    """Ask the unpacked study one question of each kind, so that nonsense is refused here and not met later."""
    used = [key for entry in manifest.keys.values() for key in (entry if isinstance(entry, list) else [entry])]
    if not all(KEY.fullmatch(key) for key in [*used, *manifest.stages]) or set(used) != set(manifest.stages):
        raise DamagedError(_MANIFEST)
    study = Study(manifest)
    study.tables.store = type(study.tables.store)(folder)
    if not study.tables.has_pair(*(0, len(study.eras) - 1)):
        raise DamagedError(_MANIFEST)
    word = study.search("", 1)[0].word
    for answer in (
        study.answers.ranking().rows(1),
        study.answers.trajectory(word),
        study.sign_test(),
        study.model_card(),
    ):
        repr(answer)
    for era in study.eras if study.tables.has_text else []:
        study.answers.concordance(word, era).first(1)
