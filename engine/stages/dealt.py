"""Dealing text to eras at random, which makes a corpus where nothing changed."""

from collections.abc import Callable, Sequence

import numpy as np

from ...cache.stages import StageWriter
from ..ranges import batches, spans
from .tokens import CHUNK, EraText, TextWriter

BLOCK = 10_000  # tokens

# A block is a run of whole sentences from one document.
_BLOCK = np.dtype([(name, np.int64) for name in ("era", "first", "end", "size", "document", "unit")])


def blocks(texts: Sequence[EraText]) -> np.ndarray:
    """Documents, with the long ones cut. A small corpus gets smaller blocks, or a deal would mix nothing."""
    longest = max(1, min(BLOCK, min(len(text.ids) for text in texts) // 20))
    found, units, earlier = [], 0, 0
    for era, text in enumerate(texts):
        starts = text.sentence_starts
        documents = text.documents_at(starts[:-1])
        parts = (starts[:-1] - text.document_starts[documents]) // longest
        first = np.flatnonzero(np.diff(documents, prepend=-1) | np.diff(parts, prepend=-1))
        cut = np.zeros(len(first), _BLOCK)
        cut["era"], cut["first"], cut["end"] = era, first, np.r_[first[1:], len(documents)]
        cut["size"], cut["unit"] = starts[cut["end"]] - starts[first], units + text.units[documents[first]]
        cut["document"] = earlier + documents[first]
        found.append(cut)
        earlier += len(text.units)
        units += int(text.units.max()) + 1
    return np.concatenate(found)


def deal(sizes: np.ndarray, shares: Sequence[float], random: np.random.Generator) -> np.ndarray:
    """A random hand for each item, so that the hands' sizes come as near to `shares` as whole items allow."""
    order = random.permutation(len(sizes))
    middles = (np.cumsum(sizes[order]) - sizes[order] / 2) / sizes.sum()
    hands = np.empty(len(sizes), np.int64)
    hands[order] = np.searchsorted(np.cumsum(shares)[:-1] / np.sum(shares), middles)
    return hands


def write_hand(
    stage: StageWriter,
    hand: np.ndarray,
    texts: Sequence[EraText],
    shared_ids: Sequence[np.ndarray],
    words: list[str],
    tick: Callable[[], None],
) -> None:
    """A text stage whose documents are these blocks. shared_ids[era] maps that era's ids to places in `words`."""
    writer = TextWriter(stage)
    for era, text in enumerate(texts):
        own, starts = hand[hand["era"] == era], text.sentence_starts
        for start, end in batches(np.r_[0, np.cumsum(own["size"])], CHUNK):
            tick()
            first, last = own["first"][start:end], own["end"][start:end]
            sentences = spans(first, last)
            ids = text.ids[spans(starts[first], starts[last])]
            writer.add(shared_ids[era][ids], starts[sentences + 1] - starts[sentences])
    writer.finish(words, hand["size"], np.unique(hand["unit"], return_inverse=True)[1])
