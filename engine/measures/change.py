"""The two published measures of change. Vectors have unit length."""

from collections.abc import Callable

import numpy as np

from .alignment import normalised
from .neighbours import contained, nearest

SECOND_ORDER_NEIGHBOURS = 25


def drift(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """1 − cos(before, after), for aligned vectors along the last axis."""
    return np.maximum(1 - np.einsum("...i,...i->...", before, after), 0)


def second_order(
    before: np.ndarray, after: np.ndarray, words: np.ndarray, tick: Callable[[], None] = lambda: None
) -> np.ndarray:
    """1 − cos(p, q), where p and q are a word's cosines, in each era, to the union of its neighbours in both.

    Row i of `before` and `after` is the same word; `words` are the rows to score. No alignment is needed.
    """
    shared = np.arange(len(before))
    old, new = (nearest(era, words, shared, SECOND_ORDER_NEIGHBOURS, tick)[0] for era in (before, after))
    scores = np.empty(len(words), np.float32)
    for start in range(0, len(words), 256):
        part = slice(start, start + 256)
        union = np.hstack([old[part], new[part]])
        once = np.hstack([np.ones_like(old[part], bool), ~contained(new[part], old[part])])
        p, q = (normalised((era[union] @ era[words[part], :, None])[:, :, 0] * once) for era in (before, after))
        scores[part] = drift(p, q)
    return scores


def spread(per_run: np.ndarray) -> np.ndarray:
    """The standard deviation over runs, the last axis. One run has none."""
    return per_run.std(axis=-1, ddof=1) if per_run.shape[-1] > 1 else np.full(per_run.shape[:-1], np.nan)
