"""A plan in, a study out: name it, reuse it if nothing changed, else run the pipeline and write the manifest last."""

import platform
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from ...cache.fingerprint import fingerprint
from ...cache.housekeeping import stage_folders
from ...cache.locks import sweep_workbenches, workbench
from ...cache.manifests import replace_manifest, store_of, study_lock, tidy_name, write_manifest
from ...cache.stages import Stage, StageWriter
from ...errors import SemdriftError, UsageError
from ..corpus.eras.sorting import count_reasons, describe_skipped
from ..plan.identity import Identity
from ..plan.manifest import RULES, Kind, Manifest, existing_manifest, load_manifest
from ..plan.plan import Origin, Plan
from ..plan.recipe import Recipe
from ..plan.study_file import DEMO
from ..progress import Monitor
from ..stages.space import find_landmarks
from ..stages.tokens import EraText
from ..stages.vocabulary import Vocabulary, write_vocabulary
from ..study.declarations import declare
from ..study.notebook import claim_notebook, notebook_owner
from ..study.study import Study
from ..training.trainers import check_trainer
from . import machine as resources
from .runner import Pipeline, vocabulary_key
from .texts import Prepared, prepare

MOST_JOBS = 1024


def build(
    plan: Plan, monitor: Monitor, jobs: int | None = None, cluster: Executor | None = None, force: bool = False
) -> Study:
    """With `force`, the study takes its name even from a study of another corpus."""
    if jobs is not None and jobs not in range(1, MOST_JOBS + 1):
        raise UsageError(f"jobs cannot be {jobs!r}; give a whole number from 1, or leave it out to use every core.")
    monitor.begin("Checking the corpus", 1)
    signature = "" if plan.origin is Origin.DATAFRAME else plan.source.signature()
    corpus = _identity(plan, monitor)
    if not (force or plan.is_named):
        plan = replace(plan, name=_free_name(plan.name, corpus))
    old = existing_manifest(plan.name)
    if old and corpus.stands_beside(old.corpus) and not force:
        raise _name_taken(old)
    if old and _is_current(old, plan, corpus):
        monitor.note(f"Nothing has changed, so '{plan.name}' is reopened without training.")
        return _reopened(old, plan, replace(corpus, sample=old.corpus.sample), signature)

    with workbench() as bench:
        if plan.origin is not Origin.DATAFRAME:
            resources.check_disk(3 * plan.source.size(), bench)
        prepared = prepare(plan, bench, monitor, jobs)
        corpus = replace(corpus, sample=prepared.sample)
        if prepared.is_vectors:
            plan = replace(plan, recipe=plan.recipe.for_vectors(prepared.stages[0].info["dimensions"]))
        vocabulary = _validate(plan, prepared, bench)
        wait = cache(lambda: monitor.note(f"Waiting for another build of '{plan.name}'."))
        with study_lock(plan.name, lambda: (wait(), monitor.tick())):
            old = existing_manifest(plan.name)
            if old and not corpus.is_same(old.corpus) and not force:
                raise _name_taken(old)
            for note in prepared.notes:
                monitor.note(note)
            monitor.note(f"Eras: {', '.join(prepared.keys)}{describe_skipped(prepared.skipped)}.")
            if replacement := _replacement(old, plan, corpus):
                monitor.note(replacement)
            sweep_workbenches()
            keys = [*prepared.keys.values(), vocabulary_key(prepared.keys.values())]
            for key, stage in zip(keys, [*prepared.stages, vocabulary], strict=True):
                if stage.folder.parent == bench:
                    store_of().adopt(key, stage)
            pipeline = Pipeline(store_of(), bench, prepared.keys, plan.recipe, monitor)
            tables = pipeline.run(jobs, cluster)
            notebook = claim_notebook(plan.name, corpus, old)
            manifest = Manifest(
                plan=plan,
                kind=Kind.VECTORS if prepared.is_vectors else Kind.TEXT,
                corpus=corpus,
                signature=signature,
                eras=tables.eras,
                skipped=count_reasons(prepared.skipped),
                declared=declare(plan, corpus, notebook, old),
                notebook=notebook,
                versions=_versions(plan.recipe),
                keys=dict(tables.keys),
                stages=pipeline.stages,
            )
            (replace_manifest if replacement else write_manifest)(manifest.as_record())
    return Study(load_manifest(plan.name), notice=replacement)


def _identity(plan: Plan, monitor: Monitor) -> Identity:
    if plan.origin is Origin.DATAFRAME:
        return Identity(plan.origin, "", _frame_hash(plan))
    place = DEMO if plan.origin is Origin.DEMO else str(plan.source.path)
    return Identity(plan.origin, place, plan.source.content_hash(monitor.tick))


def _frame_hash(plan: Plan) -> str:
    import pandas as pd

    frame = plan.source.frame.astype(str)
    return fingerprint(list(map(str, frame.columns)), pd.util.hash_pandas_object(frame, index=False).tolist())  # pyright: ignore


def _free_name(name: str, corpus: Identity) -> str:
    """A name that the user did not choose gives way to another corpus's study or notes."""
    old = existing_manifest(name)
    owner = old.corpus if old else notebook_owner(name)
    if owner is None or corpus.continues(owner):
        return name
    return tidy_name(f"{name[:50]}-{fingerprint(corpus.place or corpus.content)[:6]}")


def _name_taken(old: Manifest) -> SemdriftError:
    whence = {Origin.DATAFRAME: "a DataFrame", Origin.SHARED: "a shared file"}.get(old.corpus.origin, old.corpus.place)
    return SemdriftError(
        f"'{old.name}' is the study of another corpus ({whence}); choose another name, or replace it with --force "
        "(in Python, force=True)."
    )


def _is_current(old: Manifest, plan: Plan, corpus: Identity) -> bool:
    if old.prefix or old.rules != RULES or old.corpus.content != corpus.content or old.differences(plan):
        return False
    folders = stage_folders(old.as_record())
    complete = all(any(folder.name.startswith(key) for folder in folders) for key in old.stages)
    return complete and all(Stage(folder).is_sound() for folder in folders)


def _reopened(old: Manifest, plan: Plan, corpus: Identity, signature: str) -> Study:
    """Its files may have been moved or touched, or it may have been asked for in other words."""
    manifest = replace(old, plan=replace(plan, recipe=old.plan.recipe), corpus=corpus, signature=signature)
    if manifest.as_record() != old.as_record():
        with suppress(OSError, SemdriftError):  # a read-only cache still answers
            write_manifest(manifest.as_record())
            claim_notebook(plan.name, corpus, old)
    return Study(load_manifest(plan.name))


def _replacement(old: Manifest | None, plan: Plan, corpus: Identity) -> str:
    """What to say of the study that this build replaces, or nothing if it only mends that study."""
    if old is None:
        return ""
    differences = old.differences(plan)
    if not corpus.is_same(old.corpus):
        differences.insert(0, "another corpus, with none of the earlier one's notes or declared shifts")
    elif corpus.content != old.corpus.content:
        differences.insert(0, "the corpus has changed")
    if old.rules != RULES:
        differences.append("the methods of a newer release")
    if not differences:
        return ""
    return (
        f"This replaces '{old.name}'. What differs: {'; '.join(differences)}. "
        f"`semdrift-tui cache restore {old.name}` brings the earlier study back."
    )


def _validate(plan: Plan, prepared: Prepared, bench: Path) -> Stage:
    """Every refusal comes before the cache is touched. Returns the vocabulary, which the checks needed."""
    if not prepared.is_vectors:
        check_trainer(plan.recipe.trainer)
    for shift in plan.shifts:
        shift.eras(list(prepared.keys))
    write_vocabulary(writer := StageWriter(bench), [EraText(stage) for stage in prepared.stages])
    vocabulary = Vocabulary(stage := writer.seal())
    find_landmarks(vocabulary.counts[:], vocabulary.lexical, plan.recipe)
    return stage


def _versions(recipe: Recipe) -> dict[str, str]:
    found = {"python": platform.python_version()}
    for package in ("semdrift-tui", "numpy", "scipy", "numba" if recipe.trainer == "native" else "gensim"):
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    return found
