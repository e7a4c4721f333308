"""What a build will cost, and what the machine has. Times are rough: progress corrects them as it goes."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...cache.paths import CACHE_FIX, cache_folder
from ...errors import SemdriftError
from ..plan.recipe import Recipe
from ..wording import size_text


def training_seconds(tokens: int, recipe: Recipe) -> float:
    rows = 2 * recipe.negative + recipe.window + 4
    seconds = tokens * recipe.epochs * recipe.dimensions * rows * 1e-10 * (0.5 if 0 < recipe.sample < 3e-4 else 1)
    return seconds * (1.5 if recipe.model == "fasttext" else 1) * (18 if recipe.trainer == "gensim" else 1)


def neighbour_seconds(words: int, recipe: Recipe) -> float:
    return words**2 * recipe.dimensions * (recipe.runs + 1) * 2e-11


def text_seconds(tokens: int) -> float:
    """For one pass of indexing or of the permutation test."""
    return tokens * 3e-7


def training_memory(tokens: int, words: int, recipe: Recipe) -> float:
    return 150e6 + 8 * tokens + 4 * words * recipe.dimensions * (10 if recipe.model == "fasttext" else recipe.runs + 3)


def usable_cores() -> int:
    """Within the process's affinity and its container's quota."""
    from loky import cpu_count

    return cpu_count()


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


def default_jobs(memory_per_job: Sequence[float]) -> int:
    return max(1, min(usable_cores(), int(0.8 * _free_memory() / max(memory_per_job))))


def check_disk(needed: float, folder: Path) -> None:
    if needed > (free := shutil.disk_usage(folder).free):
        raise SemdriftError(
            f"This build needs about {size_text(needed)} in {cache_folder()}, where {size_text(free)} is free; "
            f"free some space or {CACHE_FIX}."
        )
