"""Opening a .semdrift file. It may be a stranger's, so all of it is checked before any of it joins the cache."""

import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

from ...cache.fingerprint import file_hash
from ...cache.housekeeping import KEY
from ...cache.locks import workbench
from ...cache.manifests import is_study, store_of, tidy_name, write_manifest
from ...cache.records import decode
from ...cache.stages import Stage, Store
from ...errors import DamagedError, SemdriftError
from ..answers.card import model_card
from ..answers.figures import is_ranked
from ..answers.lookup import matching_words
from ..answers.signtest import run_sign_test
from ..files.opening import check_expansion, single_file
from ..plan.identity import Identity
from ..plan.manifest import Manifest, existing_manifest
from ..plan.plan import Origin
from ..stages.index import Index
from ..stages.shelf import Shelf
from ..stages.text import Text
from .answers import Answers
from .exporting import MANIFEST, placeless
from .notebook import Notebook, claim_notebook, notebook_owner
from .upkeep import is_whole
from .word_files import WordFiles

MOST_BYTES, MOST_FILES = 20 * 10**9, 100_000  # unpacked

_LARGEST_JSON = 50 * 10**6


def import_study(path: Path, name: str | None = None) -> str:
    """Returns the study's name, which is never that of another study."""
    file = single_file(path)
    with workbench() as bench:
        try:
            with zipfile.ZipFile(path) as bundle:
                size = _checked_size(bundle, path)
                check_expansion(file, size)
                manifest = _arrived(Manifest.from_record(decode(bundle.read(MANIFEST), path)), path, name)
                if (old := existing_manifest(manifest.name)) and is_whole(old):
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
    plan = replace(placeless(manifest), name=name, files={str(path.resolve()): content})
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


def _unpack(bundle: zipfile.ZipFile, folder: Path) -> set[str]:
    """Only entries named as stages' files are, so none can land outside the folder."""
    keys = set()
    for entry in bundle.infolist():
        if entry.filename != MANIFEST:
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
    if not all(map(KEY.fullmatch, manifest.stages)) or set(manifest.keys.values()) != set(manifest.stages):
        raise DamagedError(MANIFEST)
    shelf = Shelf(Store(folder), manifest.plan.recipe, manifest.kind, manifest.eras, manifest.keys)
    if not is_ranked(shelf, 0, len(shelf.eras) - 1):
        raise DamagedError(MANIFEST)
    answers, word = (
        Answers(shelf, Notebook(manifest.notebook, []), WordFiles(manifest.notebook, shelf.speller)),
        matching_words(shelf, "", 1)[0].word,
    )
    answers.ranking().rows(1)
    answers.trajectory(word)
    run_sign_test(shelf, manifest.plan.shifts, manifest.declared)
    model_card(shelf, manifest)
    for era, text in enumerate(shelf.get(Text, *era) for era in Text.parts(shelf)):
        text.spans(0, shelf.recipe)
        text.details(0)
        shelf.get(Index, era)
