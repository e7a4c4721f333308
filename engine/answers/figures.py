"""Every figure of the words that a pair of eras ranks: those that are stored, and those that follow from them."""

import numpy as np

from ..measures.noise import general_drift, verdicts
from ..stages.pair import Pair
from ..stages.shelf import Shelf
from ..stages.vocabulary import Vocabulary
from .scores import SCORES

_STORED = ("drift", "drift_spread", "second_order", "second_order_spread", "noise_floor", "noise_band", "p", "q")


class Figures:
    def __init__(self, shelf: Shelf, first: int, second: int) -> None:
        pair = shelf.get(Pair, first, second)
        self.words, self.too_rare, self.untested = pair.words, pair.too_rare, pair.untested
        self.columns = {name: pair.column(name) for name in _STORED}
        self.columns |= {name: score(shelf, pair) for name, score in SCORES.items()}
        general = band = np.full(len(self.words), np.nan)
        if shelf.has_counts:
            smaller = shelf.get(Vocabulary).counts[:][self.words][:, [first, second]].min(axis=1)
            general, band = general_drift(smaller, self["drift"])
        self.columns |= {"general_drift": general, "band": np.fmax(band, self["noise_band"])}
        self.verdicts = verdicts(self["drift"], self["band"], self["q"])

    def __getitem__(self, name: str) -> np.ndarray:
        return self.columns[name]

    def row_of(self, word: int) -> int | None:
        row = int(np.searchsorted(self.words, np.int32(word)))
        return row if row < len(self.words) and self.words[row] == word else None


def figures_of(shelf: Shelf, start: int, end: int) -> Figures:
    """A pair that the study lacks is made now, which takes seconds."""
    return shelf.derived(Figures, min(start, end), max(start, end))


def is_ranked(shelf: Shelf, start: int, end: int) -> bool:
    return shelf.has(Pair, min(start, end), max(start, end))
