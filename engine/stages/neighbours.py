"""Each word's nearest neighbours in one era, and how many runs agree on each."""

from typing import NamedTuple

import numpy as np

from ...cache.stages import StageWriter
from ..measures.neighbours import contained, nearest
from ..plan.settings import values
from .shelf import Part, Shelf, Step, Table
from .space import Space
from .vocabulary import Vocabulary

_NEIGHBOUR = np.dtype([("word", np.int32), ("similarity", np.float32), ("runs", np.uint8)])


class Nearest(NamedTuple):
    words: list[int]
    similarities: list[float]
    runs: list[int]  # that have each among their own nearest


class Neighbours(Table):
    name, version, step = "neighbours", 1, Step.MEASURING
    needs_text = holds_text = False

    def of(self, row: int) -> Nearest:
        """For the word in this row of the era's space."""
        found = self._stage["neighbours"][row]
        return Nearest(found["word"].tolist(), found["similarity"].tolist(), found["runs"].tolist())

    @classmethod
    def parts(cls, shelf: Shelf) -> list[Part]:
        return shelf.each_era()

    @classmethod
    def inputs(cls, shelf: Shelf, part: Part) -> list[object]:
        return [shelf.key(Space), values(shelf.recipe, "neighbours"), *part]

    @classmethod
    def seconds(cls, shelf: Shelf, part: Part) -> float:
        vocabulary, recipe, (era,) = shelf.get(Vocabulary), shelf.recipe, part
        ids = vocabulary.era_ids(era)
        words = np.count_nonzero(vocabulary.counts[:][ids, era] >= recipe.min_count) if shelf.has_counts else len(ids)
        return float(words) ** 2 * recipe.dimensions * (recipe.runs + 1) * 2e-11

    @classmethod
    def write(cls, out: StageWriter, shelf: Shelf, part: Part) -> None:
        space, recipe, (era,) = shelf.get(Space), shelf.recipe, part
        ids = space.ids(era)
        everyone, candidates = np.arange(len(ids)), candidate_rows(shelf, era)
        rows, similarities = nearest(space.mean(era)[:], everyone, candidates, recipe.neighbours, shelf.tick)
        table = np.zeros(rows.shape, _NEIGHBOUR)
        table["word"], table["similarity"] = ids[rows], similarities
        if space.run_count == 1:
            table["runs"] = 1
        else:
            for run in range(space.run_count):
                own, _ = nearest(space.run(era, run), everyone, candidates, recipe.neighbours, shelf.tick)
                table["runs"] += contained(rows, own)
                shelf.tick(1 / space.run_count)
        out["neighbours"] = table


def candidate_rows(shelf: Shelf, era: int) -> np.ndarray:
    """The rows of the era's space whose words may be shown as neighbours."""
    space, recipe = shelf.get(Space), shelf.recipe
    lexical = shelf.get(Vocabulary).lexical[space.ids(era)]
    frequent = np.flatnonzero(lexical & (space.counts[:][space.ids(era), era] >= recipe.neighbour_min_count))
    if not shelf.has_counts or len(frequent) <= recipe.neighbours:  # a small era would have no lists at all
        return np.flatnonzero(lexical)
    return frequent
