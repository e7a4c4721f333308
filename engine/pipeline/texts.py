"""The first half of a build, which `inspect` shares: read and tokenise. It adds nothing to the cache."""

import sys
from contextlib import redirect_stderr
from dataclasses import dataclass
from pathlib import Path

from ...cache.fingerprint import file_hash
from ...cache.manifests import store_of
from ...cache.stages import Stage, StageWriter, stage_key
from ...errors import SemdriftError
from ..corpus.documents import Skipped
from ..corpus.eras.sorting import Survey, survey
from ..corpus.tokens.spelling import Speller
from ..corpus.tokens.tokeniser import LONGEST_TOKEN
from ..plan.identity import sample_of
from ..plan.plan import Plan
from ..plan.recipe import METHOD
from ..progress import Monitor
from ..stages.imported import write_imported
from ..stages.text import EncodingJob, encode_era
from .machine import usable_cores

_WORTH_PROCESSES = 12_000_000  # bytes; less is tokenised sooner than they start


@dataclass(frozen=True)
class Prepared:
    keys: dict[str, str]  # by era
    stages: list[Stage]  # each in the cache already, or else on the workbench
    skipped: list[Skipped]
    notes: list[str]
    is_vectors: bool
    sample: tuple[str, ...]  # of its documents, to know the corpus by


def prepare(plan: Plan, workbench: Path, monitor: Monitor, jobs: int | None) -> Prepared:
    monitor.begin("Reading", 1)
    spool = workbench / "spool"
    found = survey(plan.source, plan.recipe, spool, monitor.reach)
    if found.vectors:
        return _vectors(found, plan, workbench)
    encodings = [EncodingJob(era, items, plan.recipe, _spared(plan), spool) for era, items in found.eras.items()]
    keys = {job.era: job.key for job in encodings}
    stages = {era: stage for era, key in keys.items() if (stage := store_of()[key]).is_sound()}
    needed = sorted((job for job in encodings if job.era not in stages), key=lambda job: -job.size)
    stages |= zip((job.era for job in needed), _encode(needed, monitor, jobs), strict=True)
    spool.unlink()
    ordered = [stages[era] for era in keys]
    return Prepared(keys, ordered, found.skipped, found.notes + _overlong_note(ordered), False, found.sample)


def _overlong_note(stages: list[Stage]) -> list[str]:
    sources = [source for stage in stages for source in stage.info.get("overlong", [])]
    named = ", ".join(sources[:3]) + (f" and {len(sources) - 3:,} more" if len(sources) > 3 else "")
    return [f"Words of over {LONGEST_TOKEN:,} characters are skipped, in {named}."] if sources else []


def _spared(plan: Plan) -> tuple[str, ...]:
    if not plan.recipe.guess_names:
        return ()
    words = [w for s in plan.shifts for w in (s.word, *s.target_forms, *s.old_anchors, *s.new_anchors)]
    return tuple(sorted(set(map(Speller(plan.recipe), [*plan.watch, *words]))))


def _encode(encodings: list[EncodingJob], monitor: Monitor, jobs: int | None) -> list[Stage]:
    size = sum(job.size for job in encodings)
    monitor.begin("Tokenising", size)
    if size < _WORTH_PROCESSES or (workers := min(jobs or usable_cores(), len(encodings))) < 2:
        return [encode_era(job, monitor.advance) for job in encodings]
    from loky import BrokenProcessPool, ProcessPoolExecutor

    with redirect_stderr(sys.__stderr__):  # workers inherit it, and a notebook's or Textual's is no real file
        pool = ProcessPoolExecutor(workers, timeout=10, env={"OPENBLAS_NUM_THREADS": "1"}, initializer=_ignore_ctrl_c)
        futures = [pool.submit(encode_era, job) for job in encodings]
    try:
        for job, future in zip(encodings, futures, strict=True):
            monitor.wait([future])
            monitor.advance(job.size)
    except BrokenProcessPool:
        raise SemdriftError("A tokenising process was killed, perhaps for want of memory; try --jobs 1.") from None
    finally:
        pool.shutdown(kill_workers=True)
    return [future.result() for future in futures]


def _ignore_ctrl_c() -> None:
    """The build stops its workers itself."""
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _vectors(found: Survey, plan: Plan, workbench: Path) -> Prepared:
    keys, stages, encoding = {}, [], plan.source.reading.encoding
    for era, file in found.vectors.items():
        keys[era] = stage_key("vectors", METHOD, file_hash(Path(file.path)), encoding)
        if not (stage := store_of()[keys[era]]).is_sound():
            write_imported(writer := StageWriter(workbench), file, encoding)
            stage = writer.seal()
        stages.append(stage)
    if len({stage.info["dimensions"] for stage in stages}) > 1:
        raise SemdriftError("The eras' vectors differ in length; train them all with the same dimensions.")
    return Prepared(
        keys,
        stages,
        found.skipped,
        found.notes,
        True,
        sample_of(key.partition("-")[2].encode() for key in keys.values()),
    )
