"""What the machine has: cores, memory and disk."""

import shutil
from contextlib import suppress
from pathlib import Path

from ...cache.paths import CACHE_FIX, cache_folder
from ...errors import SemdriftError
from ..stages.shelf import Shelf
from ..stages.vocabulary import Vocabulary
from ..wording import size_text
from ..workers import usable_cores


def _job_memory(shelf: Shelf) -> float:
    """For a training on the largest era."""
    recipe, counts = shelf.recipe, shelf.afresh().get(Vocabulary).counts[:]
    words, copies = (
        (counts >= recipe.min_count).sum(axis=0).max(),
        10 if recipe.model == "fasttext" else recipe.runs + 3,
    )
    return 150e6 + 8 * max(era.tokens or 0 for era in shelf.eras) + 4 * int(words) * recipe.dimensions * copies


def _free_memory() -> float:
    import psutil

    limits = [psutil.virtual_memory().available]
    with suppress(OSError):
        group = Path("/sys/fs/cgroup" + Path("/proc/self/cgroup").read_text().rpartition("::")[2].strip())
        for folder in (group, *group.parents):  # a container or a SLURM job
            for name in ("memory.max", "memory/memory.limit_in_bytes"):
                with suppress(OSError, ValueError):
                    limits.append(int((folder / name).read_text()))
    return min(limits)


def default_jobs(shelf: Shelf) -> int:
    return max(1, min(usable_cores(), int(0.8 * _free_memory() / _job_memory(shelf))))


def check_disk(needed: float, folder: Path) -> None:
    if needed > (free := shutil.disk_usage(folder).free):
        raise SemdriftError(
            f"This build needs about {size_text(needed)} in {cache_folder()}, where {size_text(free)} is free; "
            f"free some space or {CACHE_FIX}."
        )
