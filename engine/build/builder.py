"""A plan in, a study out: name it, reuse it if nothing changed, else run the pipeline and write the manifest last."""

import platform
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from ...cache.errors import DamagedError
from ...cache.fingerprint import fingerprint
from ...cache.housekeeping import stage_folders
from ...cache.locks import locked, sweep_workbenches, workbench
from ...cache.manifests import is_study, manifest_path, read_manifest, store_of, tidy_name, write_manifest
from ...cache.records import Record
from ...cache.stages import Stage, StageWriter
from ...cache.userdata import study_record
from ..corpus.survey import count_reasons, describe_skipped
from ..corpus.text import EraText
from ..plan.plan import Plan
from ..plan.recipe import Recipe
from ..study import Study
from ..tables.space import find_landmarks
from ..tables.vocabulary import Vocabulary, write_vocabulary
from ..training.job import check_trainer
from . import resources
from .monitor import Monitor
from .pipeline import Pipeline, vocabulary_key
from .preparation import Prepared, prepare


def build(plan: Plan, monitor: Monitor, jobs: int | None = None, cluster: Executor | None = None) -> Study:
    from_files = plan.source.frame is None
    monitor.begin("Checking the corpus", 1)
    signature = plan.source.signature() if from_files else ""
    content = plan.source.content_hash(monitor.tick) if from_files else _frame_hash(plan)
    plan = replace(plan, name=_free_name(plan, content))
    identity = {
        "name": plan.name,
        "origin": plan.origin,
        "request": plan.request,
        "signature": signature,
        "corpus_hash": content,
        "fingerprint": plan.fingerprint(content),
    }
    old = _manifest(plan.name)
    if old and old["fingerprint"] == identity["fingerprint"] and _is_sound(old):
        monitor.note(f"Nothing has changed, so '{plan.name}' is reopened without training.")
        if any(old[key] != value for key, value in identity.items()):
            with suppress(OSError):
                write_manifest(old | identity)
        return Study.named(plan.name)

    with workbench() as bench:
        if from_files:
            resources.check_disk(3 * plan.source.size(), bench)
        prepared = prepare(plan, bench, monitor, jobs)
        recipe = _for_vectors(plan.recipe, prepared) if prepared.is_vectors else plan.recipe
        vocabulary = _validate(plan, recipe, prepared, bench)
        for note in prepared.notes:
            monitor.note(note)
        monitor.note(f"Eras: {', '.join(prepared.keys)}{describe_skipped(prepared.skipped)}.")
        wait = cache(lambda: monitor.note(f"Waiting for another build of '{plan.name}'."))
        with locked(manifest_path(plan.name).with_suffix(".lock"), lambda: (wait(), monitor.tick())):
            sweep_workbenches()
            keys = [*prepared.keys.values(), vocabulary_key(prepared.keys.values())]
            for key, stage in zip(keys, [*prepared.stages, vocabulary], strict=True):
                if stage.folder.parent == bench:
                    store_of().adopt(key, stage)
            pipeline = Pipeline(store_of(), bench, prepared.keys, recipe, monitor)
            tables = pipeline.run(jobs, cluster)
            table = replace(plan, recipe=recipe).as_table()
            write_manifest(
                identity
                | {
                    "plan": table,
                    "declared": _declared(plan, content, table["shifts"], old),
                    "eras": [era._asdict() for era in tables.eras],
                    "skipped": count_reasons(prepared.skipped),
                    "notes": prepared.notes,
                    "versions": _versions(recipe),
                    "keys": tables.keys,
                    "stages": pipeline.stages,
                }
            )
    return Study.named(plan.name)


def _frame_hash(plan: Plan) -> str:
    import pandas as pd

    frame = plan.source.frame.astype(str)
    return fingerprint(list(map(str, frame.columns)), pd.util.hash_pandas_object(frame, index=False).tolist())  # pyright: ignore


def _manifest(name: str) -> Record | None:
    """A damaged one is replaced; one from a newer release raises."""
    try:
        return read_manifest(name) if is_study(name) else None
    except DamagedError:
        return None


def _is_sound(manifest: Record) -> bool:
    folders = stage_folders(manifest)
    complete = all(any(folder.name.startswith(key) for folder in folders) for key in manifest["stages"])
    return complete and all(Stage(folder).is_sound() for folder in folders)


def _free_name(plan: Plan, content: str) -> str:
    """Unless the user chose the name, another corpus's study and notes are never taken over."""
    if "name" in plan.request["options"]:
        return plan.name
    owner = _manifest(plan.name) or study_record(plan.name).read()
    origin = owner.get("origin", plan.origin)
    if plan.source.frame is None:
        same = origin == plan.origin or (owner.get("corpus_hash") == content and not Path(origin).exists())
    else:
        same = owner.get("corpus_hash", content) == content
    mark = fingerprint(plan.origin if plan.source.frame is None else content)[:6]
    return plan.name if same and not owner.get("prefix") else tidy_name(f"{plan.name[:50]}-{mark}")


def _for_vectors(recipe: Recipe, prepared: Prepared) -> Recipe:
    return replace(recipe, runs=1, controls=0, tokens="given", dimensions=prepared.stages[0].info["dimensions"])


def _validate(plan: Plan, recipe: Recipe, prepared: Prepared, bench: Path) -> Stage:
    """Every refusal comes before the cache is touched. Returns the vocabulary, which the checks needed."""
    if not prepared.is_vectors:
        check_trainer(recipe.trainer)
    for shift in plan.shifts:
        shift.eras(list(prepared.keys))
    write_vocabulary(writer := StageWriter(bench), [EraText(stage) for stage in prepared.stages])
    vocabulary = Vocabulary(stage := writer.seal())
    find_landmarks(vocabulary.counts[:], vocabulary.lexical, recipe)
    return stage


def _declared(plan: Plan, content: str, shifts: list[Record], old: Record | None) -> list[Record]:
    """The shifts of the study's first build. The record is the user's, so that clearing the cache does not reset it."""
    with study_record(plan.name).editing() as record:
        record |= {"origin": plan.origin, "corpus_hash": content}
        return record.setdefault("declared", old["declared"] if old else shifts)


def _versions(recipe: Recipe) -> dict[str, str]:
    found = {"python": platform.python_version()}
    for package in ("semdrift-tui", "numpy", "scipy", "numba" if recipe.trainer == "native" else "gensim"):
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    return found
