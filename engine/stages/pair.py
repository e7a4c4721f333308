"""The table for a pair of eras: each ranked word's drift, second-order change, noise floor, p and q."""

from itertools import combinations

import numpy as np

from ...cache.stages import Stage, StageWriter
from ..measures.change import drift, second_order, spread
from ..measures.noise import FEWEST_TO_FIT, noise_floor
from ..measures.permutation import benjamini_hochberg
from ..plan.settings import values
from .contexts import p_values, why_untested
from .neighbours import Neighbours
from .shelf import Part, Shelf, Step, Table
from .space import Control, Space
from .text import Text
from .vocabulary import Vocabulary

_COLUMNS = np.dtype(
    [
        ("drift", np.float32),
        ("drift_spread", np.float32),
        ("second_order", np.float32),
        ("second_order_spread", np.float32),
        ("noise_floor", np.float32),
        ("noise_band", np.float32),
        ("p", np.float64),
        ("q", np.float64),
    ]
)
_MOST_SHARED = 28  # all the pairs of eight eras


class Pair(Table):
    """A part is (earlier era, later era). Rows stand in the order of the words' ids."""

    name, version, step = "pair", 3, Step.MEASURING
    needs_text = holds_text = False
    has_open_parts = True

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.words: np.ndarray = stage["words"][:]
        self.too_rare: int = stage.info["too_rare"]
        self.untested: str = stage.info["untested"]  # why it has no p, if it has none

    def column(self, name: str) -> np.ndarray:
        """NaN for what could not be measured, or is newer than the study."""
        table = self._stage["table"][:]
        return table[name] if name in table.dtype.names else np.full(len(table), np.nan)

    @classmethod
    def parts(cls, shelf: Shelf) -> list[Part]:
        last = len(shelf.eras) - 1
        return sorted({(0, last), *((era, era + 1) for era in range(last))})

    @classmethod
    def parts_to_share(cls, shelf: Shelf) -> list[Part]:
        pairs: list[Part] = list(combinations(range(len(shelf.eras)), 2))
        return pairs if len(pairs) <= _MOST_SHARED else []

    @classmethod
    def inputs(cls, shelf: Shelf, part: Part) -> list[object]:
        controls, texts = ([shelf.key(table, *own) for own in table.parts(shelf)] for table in (Control, Text))
        return [shelf.key(Space), controls, texts, values(shelf.recipe, "pairs")]

    @classmethod
    def seconds(cls, shelf: Shelf, part: Part) -> float:
        return sum(Neighbours.seconds(shelf, (era,)) + 3e-7 * (shelf.eras[era].tokens or 0) for era in part) / 2

    @classmethod
    def write(cls, out: StageWriter, shelf: Shelf, part: Part) -> None:
        space, vocabulary, pair = shelf.get(Space), shelf.get(Vocabulary), list(part)
        first, second = part
        rows, counts = space.rows[:], space.counts[:]
        shared = np.flatnonzero(vocabulary.lexical & (rows[:, pair].min(axis=1) >= 0))
        ranked = np.flatnonzero(is_frequent_enough(shelf, counts[shared], first, second))
        words = shared[ranked]
        drifts, second_orders = np.empty((2, len(words), space.run_count), np.float32)
        for run in range(space.run_count):
            before, after = (space.run(era, run)[rows[shared, era]] for era in pair)
            drifts[:, run] = drift(before[ranked], after[ranked])
            second_orders[:, run] = second_order(before, after, ranked, shelf.tick)

        table, untested = np.full(len(words), np.nan).astype(_COLUMNS), why_untested(shelf, first, second)
        table["drift"], table["drift_spread"] = drifts.mean(axis=1), spread(drifts)
        table["second_order"], table["second_order_spread"] = second_orders.mean(axis=1), spread(second_orders)
        if shelf.recipe.controls and len(words):
            controls = np.hstack([_control_drift(shelf, control, pair) for (control,) in Control.parts(shelf)])
            table["noise_floor"], table["noise_band"] = noise_floor(
                controls[0], controls[1], counts[words][:, pair].min(axis=1)
            )
        if not untested and len(words):
            table["p"] = p_values(shelf, words, first, second)
            table["q"] = benjamini_hochberg(table["p"])
        out["words"], out["table"] = words.astype(np.int32), table
        occurring = np.union1d(*(vocabulary.era_ids(era) for era in pair))
        out.info |= {"too_rare": int(vocabulary.lexical[occurring].sum()) - len(words), "untested": untested}


def deciding_eras(shelf: Shelf, first: int, second: int) -> list[int]:
    """Those in which a word must be frequent to be ranked for this pair."""
    return [first, second] if shelf.recipe.rank_eras == "both" else list(range(len(shelf.eras)))


def fewest_to_rank(shelf: Shelf) -> int:
    return max(shelf.recipe.rank_min_count, shelf.recipe.min_count)


def is_frequent_enough(shelf: Shelf, counts: np.ndarray, first: int, second: int) -> np.ndarray:
    """For counts[word, era]. Vectors trained elsewhere have no counts to fall short."""
    if not shelf.has_counts:
        return np.ones(len(counts), bool)
    return counts[:, deciding_eras(shelf, first, second)].min(axis=1) >= shelf.recipe.rank_min_count


def _control_drift(shelf: Shelf, number: int, pair: list[int]) -> np.ndarray:
    """Two rows: the smaller count and the drift of the control's words that are as frequent as ranked ones."""
    control = shelf.get(Control, number)
    smaller = np.where(shelf.get(Vocabulary).lexical, control.counts[:][:, pair].min(axis=1), 0)
    words = np.flatnonzero(smaller >= fewest_to_rank(shelf))
    if len(words) < FEWEST_TO_FIT:
        words = np.flatnonzero(smaller)
    return np.array([smaller[words], drift(*(control.vectors(era, words)[:, 0] for era in pair))])
