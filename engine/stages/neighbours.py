"""Each word's nearest neighbours in one era, and how many runs agree on each."""

from collections.abc import Callable

import numpy as np

from ...cache.stages import StageWriter
from ..measures.neighbours import contained, nearest
from ..plan.recipe import Recipe
from .space import Space

NEIGHBOUR = np.dtype([("word", np.int32), ("similarity", np.float32), ("runs", np.uint8)])


def write_neighbours(
    stage: StageWriter, space: Space, lexical: np.ndarray, era: int, recipe: Recipe, tick: Callable[[], None]
) -> None:
    ids = space.ids(era)
    everyone = np.arange(len(ids))
    candidates = np.flatnonzero(lexical[ids] & (space.counts[:][ids, era] >= recipe.neighbour_min_count))
    if len(candidates) <= recipe.neighbours:  # a small era would have no lists at all
        candidates = np.flatnonzero(lexical[ids])
    rows, similarities = nearest(space.mean(era)[:], everyone, candidates, recipe.neighbours, tick)
    table = np.zeros(rows.shape, NEIGHBOUR)
    table["word"], table["similarity"], table["runs"] = ids[rows], similarities, space.run_count == 1
    for run in range(space.run_count if space.run_count > 1 else 0):
        table["runs"] += contained(rows, nearest(space.run(era, run), everyone, candidates, recipe.neighbours, tick)[0])
    stage["neighbours"] = table
