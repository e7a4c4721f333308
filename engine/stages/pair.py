"""The table for a pair of eras: each ranked word's drift, second-order change, noise floor, q and verdict."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ...cache.stages import StageWriter
from ..measures.change import drift, second_order, spread
from ..measures.noise import noise_floor, verdicts
from ..measures.permutation import benjamini_hochberg
from .contexts import context_vectors, p_values
from .shelf import FIGURES, Tables
from .space import Space

_FEWEST_TO_FIT = 20
_PAIR = np.dtype([*((name, np.float64 if name in "pq" else np.float32) for name in FIGURES), ("verdict", np.uint8)])


def compute_pair(tables: Tables, first: int, second: int, tick: Callable[[], None]) -> None:
    """After the build. The table goes into the cache, or where that is read-only, into a temporary folder."""
    from threadpoolctl import threadpool_limits

    from ...cache.locks import workbench

    def write(stage: StageWriter) -> None:
        with threadpool_limits(1):
            write_pair(stage, tables.afresh(), first, second, tick)

    if os.access(tables.store.folder, os.W_OK):
        with workbench() as bench:
            tables.store.ensure(tables.pair_key(first, second), bench, write)
    else:
        atexit.register(shutil.rmtree, folder := tempfile.mkdtemp(prefix="semdrift-"), ignore_errors=True)
        write(stage := StageWriter(Path(folder)))
        tables.hold_pair(first, second, stage.seal())


def write_pair(stage: StageWriter, tables: Tables, first: int, second: int, tick: Callable[[], None]) -> None:
    """Rows stand in the order of the words' ids. What cannot be measured is NaN."""
    space, recipe, pair = tables.space, tables.recipe, [first, second]
    counts = space.counts[:]
    shared = np.flatnonzero(tables.vocabulary.lexical & (counts[:, pair].min(axis=1) > 0))
    ranked = np.flatnonzero(
        counts[shared][:, pair if recipe.rank_eras == "both" else slice(None)].min(axis=1) >= recipe.rank_min_count
    )
    words = shared[ranked]
    drifts, second_orders = np.empty((2, len(words), space.run_count), np.float32)
    for run in range(space.run_count):
        before, after = (space.run(era, run)[space.rows[:][shared, era]] for era in pair)
        drifts[:, run] = drift(before[ranked], after[ranked])
        second_orders[:, run] = second_order(before, after, ranked, tick)

    table = np.zeros(len(words), _PAIR)
    for name in FIGURES:
        table[name] = np.nan
    table["drift"], table["drift_spread"] = drifts.mean(axis=1), spread(drifts)
    table["second_order"], table["second_order_spread"] = second_orders.mean(axis=1), spread(second_orders)
    if tables.controls and len(words):
        their_counts, their_drift = np.hstack([_control_drift(control, tables, pair) for control in tables.controls])
        smaller = counts[words][:, pair].min(axis=1)
        table["noise_floor"], table["noise_band"] = noise_floor(their_counts, their_drift, smaller)
    if not tables.why_untested(first, second) and len(words):
        table["p"] = context_test(tables, words, first, second, tick)
        table["q"] = benjamini_hochberg(table["p"])
    table["verdict"] = verdicts(table["drift"], table["noise_band"], table["q"])
    stage["words"], stage["table"] = words.astype(np.int32), table
    occurring = tables.vocabulary.lexical & tables.vocabulary.counts[:][:, pair].any(axis=1)
    stage.info |= {"too_rare": int(occurring.sum()) - len(words), "untested": tables.why_untested(first, second)}


def context_test(tables: Tables, words: np.ndarray, first: int, second: int, tick: Callable[[], None]) -> np.ndarray:
    vectors = context_vectors(tables.controls[0], tables.vocabulary.counts[:])
    random = np.random.default_rng([tables.recipe.seed, first, second])
    return p_values(words, (tables.uses(first), tables.uses(second)), vectors, tables.recipe.window, random, tick)


def _control_drift(control: Space, tables: Tables, pair: list[int]) -> np.ndarray:
    """Two rows: the smaller count and the drift of the words that the control would rank."""
    smaller = control.counts[:][:, pair].min(axis=1) * tables.vocabulary.lexical
    words = np.flatnonzero(smaller >= max(1, tables.recipe.rank_min_count))
    if len(words) < _FEWEST_TO_FIT:
        words = np.flatnonzero(smaller)
    return np.array([smaller[words], drift(*(control.vectors(era, words)[:, 0] for era in pair))])
