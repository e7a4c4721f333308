"""What the benchmarks share."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

from semdrift_tui.engine.pipeline.texts import read_texts
from semdrift_tui.engine.plan.resolver import resolve_plans
from semdrift_tui.engine.progress import Monitor
from semdrift_tui.engine.stages.text import Text

COMMAND = [sys.executable, "-m", "semdrift_tui"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak, over the process and its children, mapped files included


@contextmanager
def scratch() -> Iterator[Path]:
    """An empty cache and data folder, for this process and those that it starts. Compiled code is kept."""
    from semdrift_tui.cache.paths import cache_folder

    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "compiled" / "benchmarks"))
    before = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="semdrift-") as folder:
        os.environ.update(SEMDRIFT_CACHE_DIR=f"{folder}/cache", SEMDRIFT_DATA_DIR=f"{folder}/data")
        try:
            yield Path(folder)
        finally:
            os.environ.clear()
            os.environ.update(before)


def cost(command: Sequence[object]) -> Cost:
    with tempfile.TemporaryFile() as errors:
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        errors.seek(0)
        if process.returncode:
            sys.exit(errors.read().decode())
    return Cost(time.perf_counter() - began, peak / 1e6)


def tokenised(source: str, folder: Path, **options: Any) -> list[Text]:
    shelf = read_texts(resolve_plans(source, options)[0], folder, Monitor(), 1).shelf
    return [shelf.get(Text, *era) for era in shelf.each_era()]


def write_tokens(text: Text, path: Path) -> Path:
    """For gensim: the very tokens that the native trainer sees, in a random order of sentences as it sees them."""
    words, ids, starts = np.array(text.words.first(), object), text.ids[:], text.sentence_starts
    with path.open("w", encoding="utf-8") as out:
        for sentence in np.random.default_rng(0).permutation(len(starts) - 1):
            out.write(" ".join(words[ids[starts[sentence] : starts[sentence + 1]]]) + "\n")
    return path


def generate(folder: Path, eras: int, tokens: int, words: int) -> Path:
    """Documents of 10,000 tokens drawn by Zipf's law, flattened a little so that the rare words recur."""
    random = np.random.default_rng(0)
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    names = np.array(["".join(random.choice(letters, size)) for size in random.integers(5, 12, words)], object)
    chances = 1 / (np.arange(words) + 50)
    ladder = np.cumsum(chances / chances.sum())[:-1]
    for era in range(eras):
        (place := folder / f"era{era + 1}").mkdir(parents=True)
        for document in range(tokens // eras // 10_000):
            drawn = names[np.searchsorted(ladder, random.random((500, 20)))]
            (place / f"d{document:x}x.txt").write_text("".join(" ".join(row) + ".\n" for row in drawn), "utf-8")
    return folder
