"""The aligned vectors of every era and run, for the study and for each control."""

import numpy as np

from ...cache.arrays import MappedArray
from ...cache.stages import Stage, StageWriter
from ...errors import SemdriftError
from ..measures.alignment import choose_landmarks, comparable, normalised, rotation
from ..plan.manifest import Kind
from ..plan.settings import values
from .imported import Imported
from .shelf import Part, Shelf, Step, Table
from .vectors import Vectors, trained_on
from .vocabulary import Vocabulary

FEWEST_LANDMARKS = 20


class Space(Table):
    name, version, step = "space", 1, Step.ALIGNING
    needs_text = holds_text = False

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.rows = stage["rows"]  # [word, era]: the word's row in the era's arrays, or -1 with no vector
        self.counts = stage["counts"]  # [word, era], 0 with no vector; of no meaning for vectors trained elsewhere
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

    @classmethod
    def runs(cls, shelf: Shelf, part: Part) -> list[int]:
        return list(range(shelf.recipe.runs))

    @classmethod
    def inputs(cls, shelf: Shelf, part: Part) -> list[object]:
        sources = [_source(shelf, era, run) for (era,) in shelf.each_era() for run in cls.runs(shelf, part)]
        trained = [shelf.key(table, *own) for table, own in sources]
        return [shelf.stage(Vocabulary).content("words"), trained, len(shelf.eras), values(shelf.recipe, "space")]

    @classmethod
    def check(cls, shelf: Shelf) -> None:
        _landmarks(shelf, *_layout(shelf, run=0)[1:])

    @classmethod
    def size(cls, shelf: Shelf, part: Part) -> float:
        rows = sum(map(len, _layout(shelf, cls.runs(shelf, part)[0])[0]))
        return 4 * rows * shelf.recipe.dimensions * (len(cls.runs(shelf, part)) + 1)

    @classmethod
    def write(cls, out: StageWriter, shelf: Shelf, part: Part) -> None:
        """Eras are rotated onto the reference era, and then whole runs onto the first."""
        recipe, eras, runs = shelf.recipe, range(len(shelf.eras)), cls.runs(shelf, part)
        ids, rows, counts = _layout(shelf, runs[0])
        landmarks = _landmarks(shelf, rows, counts)
        out["rows"], out["counts"] = rows, counts
        out.info |= {"landmarks": len(landmarks), "runs": len(runs)}

        def vectors(era: int, run: int, only_landmarks: bool = False) -> np.ndarray:
            shelf.tick()
            table, own = _source(shelf, era, run)
            raw, at = table(shelf.stage(table, *own)).vectors, rows[landmarks, era]  # opened anew, so as to be let go
            if only_landmarks:
                return comparable(raw[at], np.arange(len(at)), recipe.centre)
            return comparable(raw[:], at, recipe.centre)

        rotations, first_run = {}, []
        for run in runs:
            marks = [vectors(era, run, only_landmarks=True) for era in eras]
            reference = marks[0 if recipe.reference == "first" else -1]
            onto_reference = [rotation(own.T @ reference) for own in marks]
            aligned = [own @ turn for own, turn in zip(marks, onto_reference, strict=True)]
            first_run = first_run or aligned
            covariances = [own.T @ first for own, first in zip(aligned, first_run, strict=True)]
            onto_first_run = rotation(np.sum(covariances, axis=0))
            rotations[run] = [turn @ onto_first_run for turn in onto_reference]
        for era in eras:
            stacked = np.stack([vectors(era, run) @ rotations[run][era] for run in runs], axis=1)
            out[f"ids-{era}"], out[f"mean-{era}"] = ids[era], normalised(stacked.sum(axis=1))
            if len(runs) > 1:
                out[f"runs-{era}"] = stacked


class Control(Space):
    """A part is (control,)."""

    name = "control"

    @classmethod
    def parts(cls, shelf: Shelf) -> list[Part]:
        return [(control,) for control in range(shelf.recipe.controls)]

    @classmethod
    def runs(cls, shelf: Shelf, part: Part) -> list[int]:
        return [shelf.recipe.runs + part[0]]

    @classmethod
    def check(cls, shelf: Shelf) -> None:
        try:
            for part in cls.parts(shelf):
                _landmarks(shelf, *_layout(shelf, *cls.runs(shelf, part))[1:])
        except SemdriftError as error:
            raise SemdriftError(f"In the control, which --set controls=0 leaves out: {error}") from None


def _source(shelf: Shelf, era: int, run: int) -> tuple[type[Vectors] | type[Imported], Part]:
    return (Imported, (era,)) if shelf.kind is Kind.VECTORS else (Vectors, (era, run))


def _layout(shelf: Shelf, run: int) -> tuple[list[np.ndarray], np.ndarray, np.ndarray]:
    """The words that have a vector in each era, and for every word and era, its row and its count."""
    vocabulary, ids = shelf.get(Vocabulary), []
    rows = np.full((len(vocabulary.words), len(shelf.eras)), -1, np.int32)
    counts = np.zeros(rows.shape, np.uint32)
    for (era,) in shelf.each_era():
        if shelf.has_counts:
            text = trained_on(shelf, era, run)
            ids.append(vocabulary.ids_of(text.words.first(text.frequent(shelf.recipe.min_count))))
            counts[ids[era], era] = text.counts[: len(ids[era])]
        else:
            ids.append(vocabulary.era_ids(era))
        rows[ids[era], era] = np.arange(len(ids[era]))
    return ids, rows, counts


def _landmarks(shelf: Shelf, rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """With no counts, the vocabulary's own order says which words are the most frequent."""
    recipe, lexical = shelf.recipe, shelf.get(Vocabulary).lexical
    needed = max(recipe.min_count, recipe.landmark_min_count)
    if shelf.has_counts:
        landmarks = choose_landmarks(np.where(lexical[:, None], counts, 0), needed, recipe.landmarks)
    else:
        landmarks = np.flatnonzero(lexical & (rows.min(axis=1) >= 0))[: recipe.landmarks or None]
    if len(landmarks) >= FEWEST_LANDMARKS:
        return landmarks
    if 0 < recipe.landmarks < FEWEST_LANDMARKS:
        fix = "raise the landmarks setting"
    else:
        fix = "add text, make fewer eras or lower min_count" if shelf.has_counts else "check the files' words"
    raise SemdriftError(
        f"Too few shared words to align the eras: {len(landmarks)} landmarks have "
        f"{f'{needed} or more uses' if shelf.has_counts else 'a vector'} in every era, and it takes "
        f"{FEWEST_LANDMARKS}; {fix}."
    )
