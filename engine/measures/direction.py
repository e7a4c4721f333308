"""Did a word move the way that was predicted? Vectors are [word, run, dimension], of unit length."""

from math import comb

import numpy as np

from .alignment import normalised


def pull(words: np.ndarray, old_anchors: np.ndarray, new_anchors: np.ndarray) -> np.ndarray:
    """cos(word, mean of the new anchors) − cos(word, mean of the old anchors), as [word, run].

    Δ is the pull in the end era less the pull in the start era.
    """
    return np.einsum("wrd,rd->wr", words, normalised(new_anchors.sum(axis=0)) - normalised(old_anchors.sum(axis=0)))


def sign_test(hits: int, tested: int) -> float | None:
    """P(X ≥ hits) for X ~ Binomial(tested, ½), exactly."""
    return sum(comb(tested, k) for k in range(hits, tested + 1)) / 2**tested if tested else None
