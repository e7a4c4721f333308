"""One era's vectors from one run, as they left the trainer."""

from ...cache.stages import Stage, StageWriter
from ..randomness import random_for
from ..training.trainers import check_trainer, train, training_seconds, training_settings
from .dealt import Dealt
from .shelf import Part, Shelf, Step, Table
from .text import Text
from .tokens import Tokens


class Vectors(Table):
    """A part is (era, run). The runs after the recipe's `runs` are the controls', one each."""

    name, version, step = "vectors", 1, Step.TRAINING
    is_intermediate = True

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.vectors = stage["vectors"]

    @classmethod
    def parts(cls, shelf: Shelf) -> list[Part]:
        runs = range(shelf.recipe.runs + shelf.recipe.controls)
        return [(era, run) for (era,) in Text.parts(shelf) for run in runs]

    @classmethod
    def inputs(cls, shelf: Shelf, part: Part) -> list[object]:
        return [trained_on(shelf, *part).content, training_settings(shelf.recipe), _seed(shelf, *part)]

    @classmethod
    def write(cls, out: StageWriter, shelf: Shelf, part: Part) -> None:
        recipe, material = shelf.recipe, trained_on(shelf, *part).material(shelf.recipe.min_count)
        work = len(material.ids) * recipe.epochs
        out["vectors"] = train(material, recipe, _seed(shelf, *part), lambda tokens: shelf.tick(tokens / work))

    @classmethod
    def check(cls, shelf: Shelf) -> None:
        if shelf.has_text:
            check_trainer(shelf.recipe.trainer)

    @classmethod
    def seconds(cls, shelf: Shelf, part: Part) -> float:
        return training_seconds(len(trained_on(shelf, *part).ids), shelf.recipe)

    @classmethod
    def size(cls, shelf: Shelf, part: Part) -> float:
        return 4 * trained_on(shelf, *part).frequent(shelf.recipe.min_count) * shelf.recipe.dimensions


def trained_on(shelf: Shelf, era: int, run: int) -> Tokens:
    control = run - shelf.recipe.runs
    return shelf.get(Text, era) if control < 0 else shelf.get(Dealt, control, era)


def _seed(shelf: Shelf, era: int, run: int) -> int:
    control = run - shelf.recipe.runs
    name = run if control < 0 else f"control {control}"
    return int(random_for(shelf.recipe.seed, shelf.names[era], name).integers(2**31))
