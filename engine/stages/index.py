"""Where each word stands in an era's text."""

from collections.abc import Callable

import numpy as np

from ...cache.stages import Stage, StageWriter
from ..ranges import spans
from .tokens import CHUNK, EraText


def write_index(stage: StageWriter, text: EraText, tick: Callable[[], None]) -> None:
    """A counting sort of the positions by word, a chunk at a time."""
    stage["starts"] = starts = np.r_[0, np.cumsum(text.counts)]
    positions, filled = np.empty(len(text.ids), np.uint32), starts[:-1].copy()
    for start in range(0, len(positions), CHUNK):
        tick()
        ids = text.ids[start : start + CHUNK]
        keys = np.sort(ids.astype(np.int64) << 32 | np.arange(start, start + len(ids)))
        counts = np.bincount(ids, minlength=len(filled))
        positions[spans(filled, filled + counts)] = keys.astype(np.uint32)
        filled += counts
    stage["positions"] = positions


class Index:
    """Words are numbered as in the era's text."""

    def __init__(self, stage: Stage) -> None:
        self.starts: np.ndarray = stage["starts"][:]
        self.positions = stage["positions"]

    def of(self, word: int) -> np.ndarray:
        return self.positions[self.starts[word] : self.starts[word + 1]]

    def sample(self, words: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
        """Up to `most` evenly spread uses of each word: which of `words` each is, and its position."""
        counts = self.starts[words + 1] - self.starts[words]
        taken = np.minimum(counts, most)
        which = np.repeat(np.arange(len(words)), taken)
        places = self.starts[words][which] + spans(0 * taken, taken) * counts[which] // taken[which]
        return which, self.positions[places].astype(np.int64)
