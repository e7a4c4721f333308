"""Sharing out a sample."""

import numpy as np


def even_quotas(sizes: np.ndarray, most: int) -> np.ndarray:
    """How many to take from each pile: all of the small ones, and the same number from the rest, `most` in all.

    Every pile that is not empty gives at least one.
    """
    if sizes.sum() <= most:
        return sizes
    rising = np.sort(sizes)
    smaller, left = np.cumsum(rising) - rising, np.arange(len(sizes), 0, -1)
    first_cut = np.argmax(smaller + rising * left > most)
    return np.minimum(sizes, max(1, (most - smaller[first_cut]) // left[first_cut]))
