"""The aligned vectors of every era and run."""

from collections.abc import Callable, Sequence

import numpy as np

from ...cache.arrays import MappedArray
from ...cache.stages import Stage, StageWriter
from ...errors import SemdriftError
from ..measures.alignment import choose_landmarks, comparable, normalised, rotation
from ..plan.recipe import Recipe
from .tokens import EraText
from .vocabulary import Vocabulary

FEWEST_LANDMARKS = 20


def find_landmarks(counts: np.ndarray, lexical: np.ndarray, recipe: Recipe) -> np.ndarray:
    needed = max(recipe.min_count, recipe.landmark_min_count)
    landmarks = choose_landmarks(counts * lexical[:, None], needed, recipe.landmarks)
    if len(landmarks) < FEWEST_LANDMARKS:
        capped = 0 < recipe.landmarks < FEWEST_LANDMARKS
        raise SemdriftError(
            f"Too few shared words to align the eras: {len(landmarks)} landmarks have {needed} or more uses in every "
            f"era, and it takes {FEWEST_LANDMARKS}; "
            + ("raise the landmarks setting." if capped else "add text, make fewer eras or lower min_count.")
        )
    return landmarks


def write_space(
    stage: StageWriter,
    vocabulary: Vocabulary,
    texts: Sequence[EraText],
    trained: Sequence[Sequence[Stage]],
    recipe: Recipe,
    tick: Callable[[], None],
) -> None:
    """trained[era][run] holds the vectors. Eras are rotated onto the reference era, and then whole runs onto run 0."""
    eras, runs = range(len(texts)), range(len(trained[0]))
    rows = np.full((len(vocabulary.words), len(texts)), -1, np.int32)
    counts = np.zeros(rows.shape, np.uint32)
    for era, text in enumerate(texts):
        stage[f"ids-{era}"] = ids = vocabulary.ids_of(text.words.first(text.frequent(recipe.min_count)))
        rows[ids, era], counts[ids, era] = np.arange(len(ids)), text.counts[: len(ids)]
    landmarks = find_landmarks(counts, vocabulary.lexical, recipe)
    stage["rows"], stage["counts"] = rows, counts
    stage.info |= {"landmarks": len(landmarks), "runs": len(runs)}

    def vectors(era: int, run: int, only_landmarks: bool = False) -> np.ndarray:
        tick()
        raw, at = Stage(trained[era][run].folder)["vectors"], rows[landmarks, era]  # opened anew, so as to be let go
        if only_landmarks:
            return comparable(raw[at], np.arange(len(at)), recipe.centre)
        return comparable(raw[:], at, recipe.centre)

    rotations, first_run = [], []
    for run in runs:
        marks = [vectors(era, run, only_landmarks=True) for era in eras]
        reference = marks[0 if recipe.reference == "first" else -1]
        onto_reference = [rotation(own.T @ reference) for own in marks]
        aligned = [own @ turn for own, turn in zip(marks, onto_reference, strict=True)]
        first_run = first_run or aligned
        onto_first_run = rotation(
            np.sum([own.T @ first for own, first in zip(aligned, first_run, strict=True)], axis=0)
        )
        rotations.append([turn @ onto_first_run for turn in onto_reference])
    for era in eras:
        stacked = np.stack([vectors(era, run) @ rotations[run][era] for run in runs], axis=1)
        stage[f"mean-{era}"] = normalised(stacked.sum(axis=1))
        if len(runs) > 1:
            stage[f"runs-{era}"] = stacked


class Space:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.rows = stage["rows"]  # [word, era]: the word's row in the era's arrays, or -1 with no vector
        self.counts = stage["counts"]  # [word, era], 0 with no vector
        self.landmarks: int = stage.info["landmarks"]
        self.run_count: int = stage.info["runs"]

    def ids(self, era: int) -> np.ndarray:
        """The word in each row."""
        return self._stage[f"ids-{era}"][:]

    def mean(self, era: int) -> MappedArray:
        """[row, dimension]: the mean over runs, at unit length."""
        return self._stage[f"mean-{era}"]

    def run(self, era: int, run: int) -> np.ndarray:
        """[row, dimension]"""
        return self._stage[f"runs-{era}"][:][:, run] if self.run_count > 1 else self.mean(era)[:]

    def vectors(self, era: int, words: np.ndarray | list[int]) -> np.ndarray:
        """[word, run, dimension], for words that have a vector in the era."""
        rows = self.rows[np.asarray(words, np.int64)][:, era]
        return self._stage[f"runs-{era}"][rows] if self.run_count > 1 else self.mean(era)[rows][:, None]
