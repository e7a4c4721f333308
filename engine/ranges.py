"""Stretches of an array, many at a time."""

from collections.abc import Iterator

import numpy as np


def spans(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """arange(start, end) for each pair, joined."""
    lengths = ends - starts
    return np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())


def batches(offsets: np.ndarray, size: int) -> Iterator[tuple[int, int]]:
    """Runs of consecutive items, of about `size` each, where item i reaches from offsets[i] to offsets[i + 1]."""
    start = 0
    while start < len(offsets) - 1:
        end = max(start + 1, int(np.searchsorted(offsets, offsets[start] + size, "right")) - 1)
        yield start, end
        start = end
