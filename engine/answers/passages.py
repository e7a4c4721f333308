"""A word's uses in one era, a row for each, chosen and put in order."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import SemdriftError, UsageError, suggestion
from ..corpus.tokens.spelling import search_key
from ..measures.alignment import normalised
from ..measures.contexts import context_weights
from ..plan.source import parse_condition
from ..randomness import random_for
from ..ranges import spans
from ..stages.documents import Documents
from ..stages.shelf import Shelf
from ..stages.space import Space
from ..stages.text import Text
from ..stages.uses import positions_of, uses_at
from .quoting import Passage, passage_at
from .sorting import Sorting

ORDERS = ("spread", "typical", "date", "random", "left", "right")

_BATCH = 150  # uses whose senses are taken in turn
_SORTED_WORDS = 4  # on the left or the right
_AT_ONCE = 4096


@dataclass(frozen=True)
class Selection:
    order: str = "spread"
    near: int | None = None  # a word that the sentence must hold too
    sense: int | None = None
    where: Sequence[str] = ()


class Concordance:
    """Rows are made as they are asked for. With no `sorting` they have no senses, and `spread` is `typical`."""

    def __init__(self, shelf: Shelf, word: int, era: int, selection: Selection, sorting: Sorting | None) -> None:
        if reason := shelf.why_not(Text):
            raise SemdriftError(f"Passages are unavailable: {reason}.")
        if selection.order not in ORDERS:
            raise UsageError(f"Passages have no order '{selection.order}'; {suggestion(selection.order, ORDERS)}")
        self._shelf, self._era, self._sorting, self._text = shelf, era, sorting, shelf.get(Text, era)
        self.order = "typical" if selection.order == "spread" and not sorting else selection.order
        self._positions = self._chosen(positions_of(shelf, word)[era], selection)
        self._places = self._in_order(selection)
        self._batches: dict[int, tuple[np.ndarray, np.ndarray | None]] = {}

    def __len__(self) -> int:
        return len(self._positions)

    def get(self, place: int, context: int = 0) -> Passage:
        """With `context` more sentences on each side."""
        batch, row = divmod(place, _BATCH)
        if batch not in self._batches:
            self._batches[batch] = self._batch(np.arange(batch * _BATCH, min(len(self), (batch + 1) * _BATCH)))
        positions, senses = self._batches[batch]
        passage = passage_at(self._shelf, self._era, int(positions[row]), context)
        return passage if senses is None else replace(passage, sense=int(senses[row]) + 1)

    def first(self, count: int) -> Iterator[Passage]:
        """All of them, if `count` is 0."""
        return map(self.get, range(min(count or len(self), len(self))))

    def _chosen(self, positions: np.ndarray, selection: Selection) -> np.ndarray:
        text = self._text
        if selection.near is not None:
            positions = _meeting(text, positions, positions_of(self._shelf, selection.near)[self._era])
        if selection.where:
            documents = self._shelf.get(Documents)
            is_kept = documents.satisfying(list(map(parse_condition, selection.where)))
            positions = positions[is_kept[documents.era_starts[self._era] + text.documents_at(positions)]]
        if selection.sense is not None:
            positions = positions[self._sorted(positions)[0] == selection.sense - 1]
        return positions

    def _sorted(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        assert self._sorting
        return self._sorting.sort(uses_at(self._shelf, {self._era: positions}))

    def _in_order(self, selection: Selection) -> np.ndarray | None:
        """Each row's place among the positions, or None where that follows from the row alone."""
        positions = self._positions
        if self.order == "typical" and selection.sense is not None:
            return np.argsort(-self._sorted(positions)[1], kind="stable")
        if self.order == "typical":
            return np.argsort(-_typicality(self._shelf, self._era, positions), kind="stable")
        if self.order == "random":
            return random_for(self._shelf.recipe.seed, "passages", self._era).permutation(len(positions))
        if self.order in ("left", "right"):
            return _by_context(self._shelf, self._era, positions, -1 if self.order == "left" else 1)
        return None

    def _batch(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        """The rows' positions and senses."""
        if self.order == "spread":
            rows = _scattered(rows, len(self))
        positions = self._positions[rows if self._places is None else self._places[rows]].astype(np.int64)
        if not self._sorting:
            return positions, None
        senses, margins = self._sorted(positions)
        if self.order != "spread":
            return positions, senses
        order = _in_turn(senses, margins * _fullness(self._text.windows(positions, 6)[1], 6))
        return positions[order], senses[order]


def _scattered(rows: np.ndarray, count: int) -> np.ndarray:
    """A permutation of range(count) in which any run of rows is spread over the whole."""
    step = round(count * 0.618)
    while math.gcd(step, count) != 1:
        step += 1
    return rows * step % count


def _in_turn(senses: np.ndarray, typicality: np.ndarray) -> np.ndarray:
    """The senses take turns in proportion to their shares, each with its most typical use first."""
    order = np.lexsort((-typicality, senses))
    sizes = np.bincount(senses)
    within = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[senses[order]]
    return order[np.argsort((within + 0.2) / sizes[senses[order]], kind="stable")]


def _meeting(text: Text, positions: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Those of `positions` whose sentence holds one of `others` besides."""
    sentences = np.unique(text.sentences_at(others if len(others) < len(positions) else positions))
    bounds = [text.sentence_starts[sentences + step].astype(positions.dtype) for step in (0, 1)]
    (first, end), (others_first, others_end) = (np.searchsorted(own, bounds) for own in (positions, others))
    needed = 2 if np.array_equal(positions, others) else 1
    meets = others_end - others_first >= needed
    return positions[spans(first[meets], end[meets])]


def _fullness(inside: np.ndarray, window: int) -> np.ndarray:
    """Headings and scraps count less."""
    return np.minimum(inside.sum(axis=1) / window, 1)


def _typicality(shelf: Shelf, era: int, positions: np.ndarray) -> np.ndarray:
    """The cosine of each use's company to the mean company of all, by the era's own vectors."""
    text, window, vectors = shelf.get(Text, era), shelf.recipe.window, shelf.get(Space).mean(era)[:]
    weights = context_weights(text.counts, len(text.ids))
    weights[len(vectors) :] = 0  # the vectors' rows are the text's first ids

    def contexts(some: np.ndarray) -> np.ndarray:
        around, inside = text.windows(some.astype(np.int64), window)
        summed = ((weights[around] * inside)[:, None, :] @ vectors.take(around, axis=0, mode="clip"))[:, 0]
        return normalised(summed) * _fullness(inside, window)[:, None].astype(np.float32)

    mean = contexts(positions[:: len(positions) // _AT_ONCE + 1]).sum(axis=0)
    batches = (positions[start : start + _AT_ONCE] for start in range(0, max(len(positions), 1), _AT_ONCE))
    return np.concatenate([contexts(some) @ mean for some in batches])


def _by_context(shelf: Shelf, era: int, positions: np.ndarray, side: int) -> np.ndarray:
    """In alphabetical order of the nearest word on that side, then of the next. The sentence's edge comes first."""
    around, inside = shelf.get(Text, era).windows(positions.astype(np.int64), _SORTED_WORDS)
    places = np.where(inside, shelf.derived(_alphabet, era)[around], -1)
    nearest_last = places[:, :_SORTED_WORDS] if side < 0 else places[:, : _SORTED_WORDS - 1 : -1]
    return np.lexsort(nearest_last.T)


def _alphabet(shelf: Shelf, era: int) -> np.ndarray:
    """For each of the era's words, its place in alphabetical order."""
    keys = list(map(search_key, shelf.get(Text, era).words.first()))
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__)).astype(np.int32)
