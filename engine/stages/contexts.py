"""The permutation test on a study: the contexts of each word in each unit, and from them its p."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ..measures.alignment import normalised
from ..measures.permutation import PERMUTATIONS, Witnesses, p_value
from ..ranges import batches
from .index import Index
from .space import Space
from .tokens import EraText

MOST_USES = 2000  # of a word in an era; more are sampled evenly

_SMOOTHING = 1e-3
_BATCH = 200_000  # uses


@dataclass(frozen=True)
class EraUses:
    text: EraText
    index: Index
    ids: np.ndarray  # for each id in the text, the study's


def context_weights(counts: np.ndarray, total: float) -> np.ndarray:
    """a / (a + frequency), which quietens frequent words (Arora, Liang and Ma 2017)."""
    return (_SMOOTHING / (_SMOOTHING + counts / total)).astype(np.float32)


def context_vectors(control: Space, counts: np.ndarray) -> np.ndarray:
    """Weighted vectors for context words. They come from the control, so they know nothing of the real eras."""
    total = np.zeros((len(counts), control.mean(0).shape[1]), np.float32)
    for era in range(counts.shape[1]):
        total[control.ids(era)] += control.mean(era)[:]
    return normalised(total) * context_weights(counts.sum(axis=1), counts.sum())[:, None]


def p_values(
    words: np.ndarray,
    eras: tuple[EraUses, EraUses],
    vectors: np.ndarray,
    reach: int,
    random: "np.random.Generator",  # in quotes, or opening a study would import numpy.random
    tick: Callable[[], None],
) -> np.ndarray:
    """`words` must occur in both eras."""
    local = [np.zeros(len(vectors), np.int64) for _ in eras]
    for table, era in zip(local, eras, strict=True):
        table[era.ids] = np.arange(len(era.ids))
    uses = sum(np.minimum(era.text.counts[table[words]], MOST_USES) for table, era in zip(local, eras, strict=True))
    keys = random.random((PERMUTATIONS, 2 * MOST_USES), np.float32)
    lengths, p = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), []
    for start, end in batches(np.r_[0, np.cumsum(uses)], _BATCH):
        first, second = (
            _witnesses(era, table[words[start:end]], vectors, lengths, reach)
            for table, era in zip(local, eras, strict=True)
        )
        for pair in zip(first, second, strict=True):
            tick()
            p.append(p_value(*pair, keys))
    return np.array(p)


def _witnesses(
    era: EraUses, words: np.ndarray, vectors: np.ndarray, lengths: np.ndarray, reach: int
) -> Iterator[Witnesses]:
    from scipy.sparse import csr_array

    which, positions = era.index.sample(words, MOST_USES)
    groups = which << 32 | era.text.units[era.text.documents_at(positions)]
    order = np.argsort(groups, kind="stable")
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1, append=-1))
    around, inside = era.text.windows(positions[order], reach)
    inside &= around != words[which, None]  # its own repeats would only tell how frequent it is
    bounds = np.r_[0, np.cumsum(inside.sum(axis=1))][starts]
    company = csr_array(
        (np.ones(bounds[-1], np.float32), era.ids[around[inside]], bounds), (len(bounds) - 1, len(vectors))
    )
    mass = company @ lengths
    seen = mass > 0
    contexts = (company @ vectors)[seen] / mass[seen, None]
    weights = np.sqrt(np.diff(starts)[seen], dtype=np.float32)
    cuts = np.searchsorted(which[starts[:-1]][seen], np.arange(1, len(words)))
    return map(Witnesses, np.split(contexts, cuts), np.split(weights, cuts))
