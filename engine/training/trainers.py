"""One training: an era's text and a seed in, a stage of vectors out. Jobs are independent and can run anywhere."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import numpy as np

from ...cache.fingerprint import fingerprint
from ...cache.stages import StageWriter, Store, stage_key
from ...errors import SemdriftError
from ..plan.recipe import METHOD, Recipe
from ..plan.settings import values
from ..stages.tokens import EraText

# A trainer reports each stretch of tokens that it has trained on. The call raises to stop it.
Advance = Callable[[int], None]

_TRAINERS = {"native": ("numba", ".native"), "gensim": ("gensim", ".with_gensim")}


def check_trainer(name: str) -> None:
    library = _TRAINERS[name][0]
    if not find_spec(library):
        other = next(other for other in _TRAINERS if other != name)
        raise SemdriftError(
            f"The {name} trainer needs {library}, which is not installed and may have no build for this Python or "
            f"processor; use --set trainer={other}."
        )


def load_trainer(name: str) -> ModuleType:
    """A module with `train(text, recipe, seed, advance)`, which gives a vector for each word with min_count uses."""
    check_trainer(name)
    return import_module(_TRAINERS[name][1], __package__)


def random_for(*parts: object) -> np.random.Generator:
    return np.random.default_rng(int(fingerprint(*parts), 16))


@dataclass(frozen=True)
class TrainingJob:
    store: Store
    workbench: Path
    text: str  # a stage's key
    recipe: Recipe
    seed: int
    key: str
    tokens: int
    words: int

    @staticmethod
    def of(store: Store, workbench: Path, text_key: str, recipe: Recipe, era: str, run: int | str) -> "TrainingJob":
        text, settings = EraText(store[text_key]), values(recipe, "training")
        if recipe.model == "word2vec":
            del settings["min_n"], settings["max_n"]
        seed = int(random_for(recipe.seed, era, run).integers(2**31))
        key = stage_key("vectors", METHOD, text.content, settings, seed)
        return TrainingJob(
            store, workbench, text_key, recipe, seed, key, len(text.ids), text.frequent(recipe.min_count)
        )

    def __call__(self, advance: Advance = lambda tokens: None) -> None:
        def write(stage: StageWriter) -> None:
            vectors = load_trainer(self.recipe.trainer).train(
                EraText(self.store[self.text]), self.recipe, self.seed, advance
            )
            if not np.abs(vectors).max(initial=0) < 1000:  # NaN fails this too
                raise SemdriftError("Training ran out of bounds on this text; lower the window or negative setting.")
            stage["vectors"] = vectors

        self.store.ensure(self.key, self.workbench, write)
